import { refresh } from "./page.js";
import "./search.js";
import "./forms.js";
import "./verdicts.js";
import "./deck.js";
import "./read.js";

// Parts marked data-live follow the daemon, unless the reader is working in one.
setInterval(() => {
  const live = "[data-live]:not(:focus-within)";
  if (!document.hidden && document.querySelector(live) && getSelection().isCollapsed) refresh(live).catch(() => {});
}, 4000);

document.querySelector(".side [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
