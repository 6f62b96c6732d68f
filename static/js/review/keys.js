// A key presses the control that names it in `aria-keyshortcuts`, or else runs one of `others`.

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
  if (target.matches("select, input:not([type=checkbox], [type=range])")) return true;
  if (key === " ") return target.matches("button, summary, input");
  return key.startsWith("Arrow") && !target.matches("#transcript");
}

export function connectKeys(others) {
  const controls = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const switchedOn = document.getElementById("single-keys");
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
    const control = controls.find((each) => each.getAttribute("aria-keyshortcuts").split(" ").includes(name));
    const act = control ? () => control.click() : others[name];
    if (!act) return;
    event.preventDefault();
    if (!event.repeat || REPEATS.test(name)) act();
  });
}
