// Shows the server's totals and whether all is saved, and holds back a way out until it is.

const byId = (id) => document.getElementById(id);

const TROUBLES = {
  offline: "The server cannot be reached, so the totals are out of date.",
  denied: "The server is not taking edits: you may have been signed out. Sign in again in another tab.",
};
const SET_ASIDE = "Someone has moved this sample to another draft. Your edits are kept with this one. Reload to follow them.";

export function connectSaving(desk) {
  const { link } = desk;
  let [refusal, totals] = ["", ""];

  function show() {
    const { unsaved, trouble, news, outbox } = link;
    // The server wrote this, and it holds only figures and Hearken's own words.
    if (totals !== news.totals) byId("totals").innerHTML = totals = news.totals;
    byId("totals").ariaBusy = unsaved > 0;
    byId("totals").classList.toggle("stale", Boolean(trouble));
    const waiting = trouble ? `${unsaved} not saved yet` : "Saving…";
    byId("saved").textContent = unsaved ? waiting : "All saved";
    const kept = outbox.isDurable ? "Your edits are kept in this browser" : "Keep this page open: your edits are only here";
    const problem = trouble ? `${TROUBLES[trouble]} ${kept}, and will be sent when they can be.` : refusal || (news.isSetAside ? SET_ASIDE : "");
    if (byId("problem").textContent !== problem) byId("problem").textContent = problem;
    byId("problem").hidden = !problem;
  }

  link.addEventListener("news", () => {
    refusal = link.refusal ? `An edit was not made. ${link.refusal}` : "";
    show();
  });
  link.addEventListener("state", show);
  desk.addEventListener("change", show);

  let isLeaving = false;
  for (const exit of document.querySelectorAll("[data-once-saved]")) {
    exit.addEventListener("click", async (click) => {
      if (isLeaving || (!link.unsaved && (desk.heard?.isSaved ?? true))) return;
      click.preventDefault();
      await desk.heard?.save();
      if (!(await link.flushed())) return;
      isLeaving = true;
      exit.click();
      isLeaving = false;
    });
  }
  for (const form of document.querySelectorAll("[data-confirm]")) {
    form.addEventListener("submit", (submit) => confirm(form.dataset.confirm) || submit.preventDefault());
  }
  window.addEventListener("beforeunload", (unload) => link.unsaved && unload.preventDefault());
}
