// Search as you type, as an ARIA combobox.
import { api, element, on, shortcut } from "./page.js";

const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const list = document.getElementById("matches");
let chosen = -1;

/** @param {HTMLElement[]} options */
function show(options) {
  const before = list.children[chosen]?.textContent; // a late answer must not drop the choice
  list.replaceChildren(...options);
  options.forEach((option, i) => (option.id = "match-" + i));
  list.hidden = options.length === 0;
  input.ariaExpanded = String(!list.hidden);
  choose(options.findIndex((option) => option.textContent === before));
}

/** @param {number} index */
function choose(index) {
  chosen = index;
  [...list.children].forEach((option, i) => (option.ariaSelected = String(i === index)));
  input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
}

/**
 * @param {string} href
 * @param {string} name
 * @param {string} kind
 * @returns {HTMLElement}
 */
function option(href, name, kind) {
  const note = element("span", { className: "soft small" }, kind.replaceAll("_", " "));
  return element("li", { role: "option" }, element("a", { href, tabIndex: -1 }, name, note));
}

on("input", "#search", async () => {
  const typed = input.value;
  const found = await api("GET", "/search?" + new URLSearchParams({ q: typed, limit: "8" }));
  if (typed !== input.value) return;
  show([
    ...found.predicates.slice(0, 3).map((p) => option("/predicate?" + new URLSearchParams({ name: p.name }), p.name, p.kind)),
    ...found.entities.map((e) => option("/entity?" + new URLSearchParams({ name: e.name }), e.alias ? `${e.name} (${e.alias})` : e.name, e.categories.join(", "))),
  ]);
});

on("keydown", "#search", (_, event) => {
  const count = list.children.length;
  if (event.key === "ArrowDown" && count) choose((chosen + 1) % count);
  else if (event.key === "ArrowUp" && count) choose((Math.max(chosen, 0) + count - 1) % count);
  else if (event.key === "Escape" && count) show([]);
  else return;
  event.preventDefault();
});

on("submit", ".search", (_, event) => {
  if (chosen < 0) return;
  event.preventDefault();
  list.children[chosen].querySelector("a").click();
});

// A press on a match must not close the list before the click arrives.
on("mousedown", "#matches", (_, event) => event.preventDefault());
on("focusout", "#search", () => show([]));
shortcut("/", () => input);
