// Retraining, export, and corrections that no longer fit.

import { call, download } from "./api.js";
import { $, bdi, button, counted, el, fill, number, say, showPanel, table } from "./dom.js";
import { inTurn, report } from "./saving.js";
import { project, state } from "./state.js";

const POLL = 500;
const MEASURES = ["UPOS", "UAS", "LAS"];
let watching = false;

const percent = (share) => (share === undefined ? "" : (100 * share).toFixed(1));

function run({ trained_on, tested_on, words, scores }, index) {
  const test = tested_on
    ? `Tested on ${counted(tested_on, "other")} (${counted(words, "word")}), which it did not learn from.`
    : "With three or more reviewed sentences, a fifth are kept back as a test.";
  const rows = Object.entries(scores).map(([name, own]) => [name, ...MEASURES.map((measure) => percent(own[measure]))]);
  return [
    el("h4", {}, `Retraining ${index + 1}`),
    el("p", {}, `Learned from ${counted(trained_on, "reviewed sentence")} and all other corrections. ${test}`),
    rows.length > 0 && table(["", ...MEASURES], rows, "scores"),
  ];
}

function drawRetraining({ stage, error, history }) {
  const start = () => call("retraining", {}).then(drawRetraining).then(watch).catch(report);
  const about =
    "The model learns from your corrections and drafts the rest again. Your decisions stay. You can go on working.";
  showPanel(
    "Retrain",
    el("p", { class: "muted" }, about),
    stage ? el("p", { id: "stage" }, `${stage}…`) : button("Retrain now", start, "primary"),
    error && el("p", { class: "error" }, error),
    el("div", { class: "results" }, history.map(run).reverse()),
  );
}

/** Follow a retraining to its end, if one is running. */
export async function watch() {
  if (watching) return;
  let status;
  try {
    for (status = await call("retraining"); status.stage; status = await call("retraining")) {
      watching = true;
      fill($("training"), `Retraining: ${status.stage.toLowerCase()}…`);
      if ($("stage")) fill($("stage"), `${status.stage}…`);
      await new Promise((resolve) => setTimeout(resolve, POLL));
    }
    if (!watching) return;
  } finally {
    watching = false;
    fill($("training"));
  }
  if ($("panel").open && $("stage")) drawRetraining(status);
  if (status.error) return say(status.error, "error");
  say("Retrained. The next sentence has the new drafts. Press Shift+R for the accuracy.", "saved");
}

export const openRetraining = () => inTurn(async () => drawRetraining(await call("retraining")));

export function openExport() {
  const { accepted, total } = state.view.tally;
  const save = (only) => () => {
    $("panel").close();
    say("Exporting…");
    inTurn(() => download(`export?accepted=${only}`).then(() => say("Exported.", "saved")));
  };
  const about =
    "CoNLL-U with your corrections. Drafts keep their confidence marks. For training and test files, use annoport export.";
  const all = button(`All ${counted(total, "sentence")}`, save(false), "primary");
  const choices = el(
    "div",
    { class: "line" },
    all,
    accepted > 0 && button(`The ${number(accepted)} accepted`, save(true)),
  );
  showPanel("Export", el("p", { class: "muted" }, about), choices);
}

function countMisfits(count) {
  fill($("misfits"), `Corrections to ${counted(count, "segment")} no longer fit`).hidden = !count;
}

function drawMisfits(misfits) {
  countMisfits(misfits.length);
  if (!misfits.length) return $("panel").close();
  const dismissing = (label, ids) => button(label, () => call("misfits/dismiss", { ids }).then(drawMisfits, report));
  const misfit = ({ id, segment, reason, conllu }) => [
    el("h4", {}, bdi(segment), `: ${reason} `, dismissing("Dismiss", [id])),
    el("pre", {}, conllu),
  ];
  const about =
    "These have no effect until their text comes back. Dismissing one ends the warnings about it; it is still kept.";
  const all = misfits.map(({ id }) => id);
  showPanel(
    "Corrections that no longer fit",
    el("p", { class: "muted" }, about),
    all.length > 1 && dismissing(`Dismiss all ${number(all.length)}`, all),
    el("div", { class: "results", tabindex: "0" }, misfits.map(misfit)),
  );
}

countMisfits(project.misfits);
$("misfits").addEventListener("click", () => call("misfits").then(drawMisfits).catch(report));
