// The key and the pad that mark a stutter. A tap is when it went down, and when it came up.

const KEY = "s";

// `now` gives the time in the recording, or nothing while no tap can be taken.
export function listenForTaps(pad, taps, { now, onChange }) {
  let held;

  function down() {
    const at = now();
    if (held || at === undefined) return;
    taps.push((held = [at, at]));
    pad.toggleAttribute("data-held", true);
    onChange();
  }

  function up() {
    if (!held) return;
    held[1] = now() ?? held[1];
    held = undefined;
    pad.toggleAttribute("data-held", false);
    onChange();
  }

  const isTap = ({ key, target }) =>
    key.toLowerCase() === KEY || (target === pad && [" ", "Enter"].includes(key));

  document.addEventListener("keydown", (event) => {
    if (!isTap(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) down();
  });
  document.addEventListener("keyup", (event) => isTap(event) && up());
  pad.addEventListener("pointerdown", (event) => event.button === 0 && down());
  for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, up);
  // A screen reader clicks with no pointer and no key.
  pad.addEventListener("click", (event) => {
    if (event.detail || event.pointerType) return;
    down();
    up();
  });
  // A long press on a touch screen is a long stutter.
  pad.addEventListener("contextmenu", (event) => event.preventDefault());
}
