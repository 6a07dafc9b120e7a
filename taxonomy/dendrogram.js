// Opens, closes, searches and saves the dendrogram that dendrogram.go draws.
const panel = document.getElementById("dendrogram");
const form = panel.querySelector("form");
const svg = panel.querySelector("svg");
const [rowHeight, columnWidth, textWidth] = ["row", "column", "text"].map((key) => Number(svg.dataset[key]));

/** @param {Element} node @param {boolean} open */
function setOpen(node, open) {
  const [toggle, children] = node.children;
  toggle.setAttribute("aria-expanded", open);
  toggle.querySelector(".closed").setAttribute("display", open ? "none" : "inline");
  children.setAttribute("display", open ? "inline" : "none");
}

/**
 * Stacks some nodes, and all that is open below them.
 * @param {Element[]} nodes
 * @returns {{rows: number, last: number, columns: number}} last is the row of the last node
 */
function stack(nodes) {
  const size = { rows: 0, last: 0, columns: 0 };
  for (const node of nodes) {
    node.setAttribute("transform", `translate(${columnWidth},${size.rows * rowHeight})`);
    size.last = size.rows;
    const children = node.querySelector(":scope > .children[display=inline]");
    const below = children ? stack([...children.children].slice(0, -1)) : { rows: 1, columns: -1 };
    children?.lastElementChild.setAttribute("d", `M${columnWidth} 0V${below.last * rowHeight}`);
    size.rows += below.rows;
    size.columns = Math.max(size.columns, below.columns + 1);
  }
  return size;
}

function layOut() {
  const { rows, columns } = stack([...svg.querySelectorAll(":scope > g > g > .node")]);
  svg.setAttribute("width", columns * columnWidth + textWidth);
  svg.setAttribute("height", (rows + 1) * rowHeight);
}

/** @param {Event} event */
function toggleAt(event) {
  const toggle = event.target.closest(".toggle");
  if (!toggle) return;
  event.preventDefault();
  setOpen(toggle.parentElement, toggle.getAttribute("aria-expanded") !== "true");
  layOut();
}

/** @param {boolean} open */
function setAll(open) {
  for (const toggle of svg.querySelectorAll(".toggle")) setOpen(toggle.parentElement, open);
  layOut();
}

/** Opens the way to the term, or else to the first that starts so. @param {string} typed */
function find(typed) {
  const terms = [...svg.querySelectorAll(".node > text")];
  const sought = typed.trim().toLowerCase();
  const label = (/** @type {Element} */ term) => term.parentElement.dataset.label;
  const term = terms.find((t) => label(t) === typed.trim()) ?? terms.find((t) => label(t).toLowerCase() === sought) ??
    terms.find((t) => label(t).toLowerCase().startsWith(sought));
  panel.querySelector("[role=status]").textContent = term ? `${label(term)}: ${term.lastElementChild.textContent}` : `No term starts with “${typed}”.`;
  for (const other of terms) other.setAttribute("font-weight", other === term ? 800 : 400);
  if (!term) return;
  for (let list = term.closest(".children"); list; list = list.parentElement.closest(".children")) setOpen(list.parentElement, true);
  layOut();
  term.scrollIntoView({ block: "center", inline: "nearest" });
}

/** Downloads what is shown. */
function save() {
  const picture = svg.cloneNode(true);
  for (const hidden of picture.querySelectorAll("[display=none]")) hidden.remove();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" }));
  link.download = "taxonomy.svg";
  link.click();
}

svg.addEventListener("click", toggleAt);
svg.addEventListener("keydown", (event) => (event.key === "Enter" || event.key === " ") && toggleAt(event));
form.elements.open.addEventListener("click", () => setAll(true));
form.elements.close.addEventListener("click", () => setAll(false));
form.elements.save.addEventListener("click", save);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  find(form.elements.term.value);
});
