// The question of which voices are the patient's.

import { terms } from "../terms.js";
import { backToTranscript } from "./inspector.js";

const byId = (id) => document.getElementById(id);
const inWords = new Intl.ListFormat("en-GB");

function answer(voices) {
  const numbers = inWords.format(voices.toSorted((a, b) => a - b).map((voice) => `${voice + 1}`));
  return voices.length > 1 ? `Voices ${numbers} are the ${terms.patient}.` : `Voice ${numbers} is the ${terms.patient}.`;
}

export function connectVoices(desk) {
  const form = byId("voices");
  if (!form) return;
  const cards = [...form.querySelectorAll("[data-voice]")];

  desk.addEventListener("change", () => {
    const { patientVoices, isConfirmed } = desk.view.transcript;
    const confirmed = cards.length ? answer([...patientVoices]) : "Confirmed.";
    byId("who-answer").textContent = isConfirmed ? confirmed : `Confirm the ${terms.patient}, to get a range and to sign.`;
    for (const card of cards) {
      const [voice, also] = [Number(card.dataset.voice), card.querySelector("[data-also]")];
      also.hidden = patientVoices.has(voice);
      also.value = [...patientVoices, voice].join(" ");
      card.querySelector("[data-counted]").hidden = !also.hidden;
    }
  });

  form.addEventListener("submit", (submit) => {
    submit.preventDefault();
    const [voice, ...also] = submit.submitter.value.split(" ").map(Number);
    desk.edit({ action: "choose_patient", voice, also });
    // Yet another voice may be the patient's too.
    if (also.length && also.length + 1 < cards.length) return form.querySelector("[data-also]:not([hidden])").focus();
    byId("who").open = false;
    backToTranscript();
  });
}
