// The clinic's words for "patient" and "stutter".
export const terms = document.documentElement.dataset;
