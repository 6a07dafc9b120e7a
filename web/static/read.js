// Accepts what a text stated, and then has the same text read again.
import { on } from "./page.js";
import { judge } from "./verdicts.js";

async function readAgain() {
  const old = document.getElementById("reading");
  const body = new FormData();
  for (const [name, value] of Object.entries(old.dataset)) body.set(name, value);
  body.set("pipeline", /** @type {HTMLInputElement} */ (document.querySelector("#read [name=pipeline]")).defaultValue);
  const page = await (await fetch("/read", { method: "POST", body })).text();
  old.replaceWith(new DOMParser().parseFromString(page, "text/html").getElementById("reading") ?? old);
}

on("click", "[data-accept]", async (button) => {
  await judge(JSON.parse(button.dataset.accept), readAgain);
  await readAgain();
});
