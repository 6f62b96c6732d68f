// A key presses the shown control that names it in `aria-keyshortcuts`, or else runs one of
// `others`. One of those that returns a function has it called when the key comes up.

const SETTING = "hearken:single-keys";
// Only moving and nudging repeat. A held key must never accept events that nobody heard.
const REPEATS = /Arrow|^[JK,.<>]$/;

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  const shift = shiftKey && (isLetter || key.length > 1) ? "Shift+" : "";
  return `${ctrlKey || metaKey ? "Control+" : ""}${shift}${isLetter ? key.toUpperCase() : key}`;
}

/** Whether the focused control has its own use for this key. */
function isTaken({ target, key }) {
  if (key === "Escape") return false;
  if (target.matches("select, textarea, input:not([type=checkbox], [type=range])")) return true;
  if (key === " ") return target.matches("button, summary, input:not([type=range])");
  return key.startsWith("Arrow") && !target.matches("#transcript");
}

export function connectKeys(others) {
  const controls = [...document.querySelectorAll("[aria-keyshortcuts]:not([data-held])")];
  const switchedOn = document.getElementById("single-keys");
  const releases = new Map();
  try {
    switchedOn.checked = localStorage.getItem(SETTING) !== "off";
    switchedOn.addEventListener("change", () => localStorage.setItem(SETTING, switchedOn.checked ? "on" : "off"));
  } catch {
    // Without storage the choice lasts as long as the page.
  }

  document.addEventListener("keydown", (event) => {
    if (!event.key || event.altKey || event.isComposing || isTaken(event)) return;
    const name = nameOf(event);
    if (!switchedOn.checked && event.key.length === 1 && !name.startsWith("Control")) return;
    const named = controls.filter((each) => each.getAttribute("aria-keyshortcuts").split(" ").includes(name));
    const control = named.find((each) => !each.closest("[hidden]"));
    const act = control ? () => control.click() : others[name];
    if (!act) return;
    event.preventDefault();
    if (event.repeat && !REPEATS.test(name)) return;
    const release = act();
    if (typeof release === "function") releases.set(event.code, release);
  });
  document.addEventListener("keyup", ({ code }) => {
    releases.get(code)?.();
    releases.delete(code);
  });
}
