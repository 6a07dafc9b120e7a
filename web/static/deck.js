// The review queue and the audit: one card at a time, one key a verdict.
import { on, refresh, shortcut } from "./page.js";
import { claimOf, confirmRejection, judge } from "./verdicts.js";

const current = () => /** @type {HTMLElement} */ (document.querySelector(".card:not([hidden])"));
let skipped = 0;
let busy = false;

/** @param {number} change */
function count(change) {
  const answered = document.getElementById("answered");
  answered.textContent = String(Number(answered.textContent) + change);
}

/** @param {HTMLElement} card */
async function advance(card) {
  if (card.nextElementSibling) {
    /** @type {HTMLElement} */ (card.nextElementSibling).hidden = false;
    card.remove();
  } else {
    const url = new URL(location.href);
    url.searchParams.set("skip", String(skipped));
    await refresh("#deck", url.href);
  }
  current()?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {HTMLElement} card */
function putBack(card) {
  const deck = document.getElementById("deck");
  for (const other of deck.children) /** @type {HTMLElement} */ (other).hidden = true;
  deck.prepend(card);
  card.focus({ preventScroll: true });
  count(-1);
}

/**
 * @param {HTMLElement} card
 * @param {string} answer
 */
async function respond(card, answer) {
  if (answer === "skip") {
    skipped++;
    return advance(card);
  }
  const audit = "audit" in document.getElementById("deck").dataset;
  const judgements = answer === "instead"
    ? await confirmRejection([card], true)
    : [{ ...claimOf(card), true: answer === "right", audit }];
  if (!judgements) return;
  await judge(judgements, () => putBack(card));
  await advance(card);
  count(1);
}

on("click", "[data-answer]", async (button) => {
  if (busy) return; // a second key must not judge a card that was never seen
  busy = true;
  await respond(button.closest(".card"), button.dataset.answer).finally(() => (busy = false));
  await refresh("[data-live]");
});

for (const [key, answer] of Object.entries({ y: "right", n: "wrong", i: "instead", s: "skip" })) {
  shortcut(key, () => current()?.querySelector(`[data-answer=${answer}]`));
}
