// Counts each showing of the question, since reloading the page would buy more time to think.

const { startUrl } = document.getElementById("question").dataset;

document.addEventListener("capture-start", () => navigator.sendBeacon(startUrl));
