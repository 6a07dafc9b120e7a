// A form with data-api="METHOD /path" is sent to the JSON API. {name} in the
// path or in data-next stands for that field. Then the page goes to data-next,
// or is drawn again.
import { api, element, on, refresh, toast } from "./page.js";

/**
 * Reads a list with one entry a line. A lone line that was typed with several
 * commas is a list too.
 * @param {HTMLTextAreaElement} field
 * @returns {string[]}
 */
function lines(field) {
  const found = field.value.split("\n").map((line) => line.trim()).filter(Boolean);
  const parts = found.length === 1 && field.value !== field.defaultValue ? found[0].split(/[,;]/) : [];
  return parts.length > 2 && field.dataset.as === "lines" ? parts.map((p) => p.trim()).filter(Boolean) : found;
}

/**
 * @param {string} line
 * @returns {string[]}
 */
function pair(line) {
  const parts = line.split(["\t", " | ", "|", ";"].find((mark) => line.includes(mark)) ?? ",");
  if (parts.length !== 2) throw new Error(`“${line}” is not a pair: write it as subject | object.`);
  return parts.map((part) => part.trim());
}

/**
 * @param {any} field
 * @returns {unknown}
 */
function value(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return Number(field.value);
  switch (field.dataset.as) {
    case "who": return localStorage.getItem("who") ?? "";
    case "json": return JSON.parse(field.value);
    case "lines": case "phrases": return lines(field);
    case "pairs": return lines(field).map(pair);
    case "commas": return field.value.split(",").map((/** @type {string} */ p) => p.trim()).filter(Boolean);
    default: return field.value;
  }
}

/**
 * Runs work for a form, and shows its failure beside the form's buttons.
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} button
 * @param {() => Promise<void>} work
 */
async function attempt(form, button, work) {
  const alert = /** @type {HTMLElement} */ (form.querySelector("[role=alert]"));
  button.disabled = true;
  try {
    for (const old of form.querySelectorAll("[role=alert], output")) old.hidden = true;
    await work();
  } catch (error) {
    if (!alert) throw error;
    Object.assign(alert, { textContent: error.message, hidden: false }).scrollIntoView({ block: "nearest" });
  } finally {
    button.disabled = false;
  }
}

/**
 * Says what an import added, and what it left out.
 * @param {HTMLOutputElement} output
 * @param {any} result
 * @param {boolean} dry whether nothing was stored
 */
async function report(output, { name, notes = [], ...added }, dry) {
  const counts = Object.entries(added).filter(([, n]) => n).map(([what, n]) => `${what}: ${n.length ?? n}`);
  const heading = `${dry ? "Would import" : "Imported"} ${name}. ${counts.join(", ") || "It holds nothing new."}`;
  const remarks = notes.map((/** @type {any} */ note) => (note.line ? `${note.sheet ?? "Line"} ${note.line}: ` : "") + note.message);
  output.replaceChildren(element("b", {}, heading), ...remarks.map((/** @type {string} */ r) => element("span", {}, r)));
  output.hidden = false;
  await refresh("[data-live]");
}

on("submit", "form[data-api]", (form, event) => {
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  return attempt(form, event.submitter, async () => {
    const fields = Object.fromEntries([...form.querySelectorAll("[name]")].map((f) => [f.name, value(f)]));
    const file = form.querySelector("[type=file]")?.files[0];
    const fill = (/** @type {string} */ text) =>
      text.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(name === "file" ? file.name : fields[name]));
    const [method, path] = form.dataset.api.split(" ");
    const result = await api(method, fill(path), file ?? (method === "DELETE" ? undefined : fields));
    if (form.dataset.next) return location.assign(fill(form.dataset.next));
    if (file) return report(form.querySelector("output"), result, fields.dry_run);
    await refresh();
    toast(result.message ?? form.dataset.done ?? "Done.");
  });
});

on("keydown", "[data-submits]", (field, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.form.requestSubmit();
});

// Offers names from the corpus that resemble the seeds typed so far.
on("click", "[data-suggest]", (button) => {
  const form = button.form;
  const seeds = form.elements.seeds;
  const box = form.querySelector("#suggestions");
  return attempt(form, button, async () => {
    box.replaceChildren("Looking through the corpus… After a restart it must be loaded first, and hundreds of megabytes take about a minute.");
    const names = value(form.elements.names);
    const { suggestions } = await api("POST", "/ontology/suggestions", {
      names: names.length ? names : [form.elements.namedItem("name").value], examples: lines(seeds),
    }).finally(() => box.replaceChildren());
    box.append(...suggestions.map((/** @type {string} */ name) => element("button", {
      type: "button",
      className: "slim",
      /** @param {Event} event */
      onclick(event) {
        seeds.value = [...lines(seeds), name].join("\n") + "\n";
        seeds.scrollTop = seeds.scrollHeight;
        /** @type {Element} */ (event.target).remove();
      },
    }, "+ " + name)));
    if (!suggestions.length) box.append("The corpus suggests nothing yet. Type two or three seeds, or add a source.");
  });
});
