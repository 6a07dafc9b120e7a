// What the other scripts share. Text from the server only ever goes into the
// page as text nodes, or as markup that the server's templates escaped.

/**
 * Calls the JSON API, and throws its message if it refuses.
 * @param {string} method
 * @param {string} path below /api/v1
 * @param {object} [body] sent as JSON, unless it is a file
 * @returns {Promise<any>}
 */
export async function api(method, path, body) {
  const raw = body instanceof Blob;
  const response = await fetch("/api/v1" + path, {
    method,
    headers: body ? { "Content-Type": raw ? "application/octet-stream" : "application/json" } : {},
    body: raw ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The daemon does not answer. Is it still running?");
  });
  const result = await response.json().catch(() => ({}));
  if (!response.ok) {
    const details = (result.errors ?? []).map((/** @type {any} */ e) => `${e.location ?? ""} ${e.message}`);
    throw new Error([result.detail ?? response.statusText, ...details].join("\n"));
  }
  return result;
}

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/**
 * Handles an event on the elements that match, now or later. A failure is shown.
 * @param {string} type
 * @param {string} selector
 * @param {(target: any, event: any) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, async (event) => {
    const target = /** @type {Element} */ (event.target).closest?.(selector);
    try {
      if (target) await handle(target, event);
    } catch (error) {
      toast(error.message);
    }
  });
}

/**
 * Handles a key that is pressed alone, outside any field or dialog.
 * @param {string} key
 * @param {() => HTMLElement|null} find returns the control that the key operates
 */
export function shortcut(key, find) {
  on("keydown", "html", (_, event) => {
    if (event.key.toLowerCase() !== key || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const control = event.target.closest("input:not([type=checkbox]), textarea, select, dialog") ? null : find();
    if (!control) return;
    event.preventDefault();
    if (control instanceof HTMLInputElement) control.focus();
    else control.click();
  });
}

let toastTimer = 0;

/**
 * @param {string} message
 * @param {...Node} controls
 */
export function toast(message, ...controls) {
  const box = document.getElementById("toast");
  box.replaceChildren(message, ...controls);
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 12000);
}

/**
 * Draws parts of the page again, keeping the scroll position.
 * @param {string} [selector] matches elements that have ids
 * @param {string} [url]
 */
export async function refresh(selector = "main", url = location.href) {
  const fresh = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  for (const old of document.querySelectorAll(selector)) {
    const next = fresh.getElementById(old.id);
    if (next && !next.isEqualNode(old)) old.replaceWith(next);
  }
}
