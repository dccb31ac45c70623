// The edits: each asks what it must, and then saves.

import { bdi } from "./dom.js";
import { ask, matching } from "./prompt.js";
import { inTurn, store } from "./saving.js";
import { LAYERS, point, project, state, wordAt } from "./state.js";

const ARGUMENT_RELATIONS = ["nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl"];
const quoted = (text) => `“\u2068${text}\u2069”`; // Isolated, in case it runs right to left.
const about = (what, word) => [`${what} `, bdi(word.form)];

function save(view, edit, label) {
  return inTurn(async () => {
    try {
      await store(view, edit, label);
    } catch (error) {
      if (!error.swappable) throw error;
      offerSwap(view, edit, label, error.message);
    }
  });
}

async function offerSwap(view, edit, label, problem) {
  const options = () => [
    { label: "Leave it", detail: "nothing is saved", value: false },
    { label: "Swap", detail: "the other word gives up its head", value: true },
  ];
  const attach = { kind: "attach", word: edit.word, head: edit.head ?? 0, swap: true };
  if (await ask({ question: problem, options: (text) => matching(options(), text) })) save(view, attach, label);
}

/** The listed labels, and with `free` whatever is typed as well. */
function labelOptions(labels, current, free) {
  const options = labels.map((label) => ({ label: label || "none", value: label, current: label === current }));
  return (text) => {
    const typed = text.trim();
    const own = free && typed && !labels.includes(typed) ? [{ label: typed, detail: "new", value: typed }] : [];
    return [...matching(options, text), ...own];
  };
}

function wordOptions(words, current, detail = (word) => word.values.upos) {
  return words.map((word) => ({
    label: `${word.id} \u2068${word.form}\u2069`,
    names: [word.id, word.form],
    detail: detail(word),
    value: word.id,
    current: word.id === current,
    spot: { row: "", word: word.id - 1 },
  }));
}

function askWord(question, options) {
  return ask({
    question,
    options: (text) => matching(options, text),
    hint: "Type its number or letters, or click it.",
  });
}

function featureOptions(text) {
  const [, start, last] = text.match(/^(.*?)([^|\s]*)$/s);
  const items = project.inventory.feats.filter((item) => item !== last);
  const rivals = (one, other) => one.split("=")[0] === other.split("=")[0];
  const completions = items.map((item) => {
    const kept = start.split(/[|\s]+/).filter((other) => other && !rivals(item, other));
    return { label: item, insert: [...kept, item, ""].join("|") };
  });
  return [{ label: text || "none", detail: "save this", value: text }, ...matching(completions, last)];
}

async function editLabel(view, word, layer) {
  const current = word.values[layer];
  const typed = { text: current, options: (text) => [{ label: text || "none", detail: "save this", value: text }] };
  const how =
    {
      upos: { options: labelOptions(project.inventory.upos, current, false) },
      deprel: { options: labelOptions(project.inventory.deprel, current, true) },
      feats: { text: current && `${current}|`, options: featureOptions, amend: true, hint: "Tab completes a feature." },
    }[layer] ?? typed;
  const value = await ask({ question: about(`${LAYERS[layer]} of`, word), ...how });
  if (value === null) return;
  const label = `${LAYERS[layer].toLowerCase()} of ${quoted(word.form)} → ${value.replace(/\|$/, "") || "none"}`;
  save(view, { kind: "label", word: word.id, layer, value }, label);
}

export function attach(view, id, head) {
  const label = `head of ${quoted(view.words[id - 1].form)} → ${head ? quoted(view.words[head - 1].form) : "root"}`;
  save(view, { kind: "attach", word: id, head }, label);
}

async function editHead(view, word) {
  const others = wordOptions(
    view.words.filter((other) => other !== word),
    Number(word.values.head),
  );
  const head = await askWord(about("Head of", word), [{ label: "0 root", names: [0, "root"], value: 0 }, ...others]);
  if (head !== null) attach(view, word.id, head);
}

async function editEntity(view, word) {
  const options = labelOptions([...project.inventory.NER, ""], word.values.NER.slice(2), true);
  const type = await ask({ question: about("Entity that begins at", word), options });
  if (type === null) return;
  let last = word.id;
  while (view.words[last]?.values.NER.startsWith("I-")) last += 1;
  if (type && word.id < view.words.length) {
    last = await askWord(`Last word of the ${type}`, wordOptions(view.words.slice(word.id - 1), last));
  }
  if (last === null) return;
  const text = view.words
    .slice(word.id - 1, last)
    .map((one) => one.form)
    .join(" ");
  save(view, { kind: "entity", word: word.id, last, type }, `entity ${quoted(text)} → ${type || "none"}`);
}

async function editArgument(view, word) {
  const others = view.words.filter((other) => other !== word);
  const isVerb = (other) => other.values.upos === "VERB" || other.id in word.arguments;
  const verbs = [...others.filter(isVerb), ...others.filter((other) => !isVerb(other))];
  const detail = (other) => word.arguments[other.id] ?? other.values.upos;
  const verb = await askWord(about("Verb of the argument", word), wordOptions(verbs, Number(word.values.head), detail));
  if (verb === null) return;
  const options = labelOptions([...ARGUMENT_RELATIONS, ""], word.arguments[verb], true);
  const relation = await ask({ question: about("Its relation to", view.words[verb - 1]), options });
  const label = `${quoted(word.form)} is ${relation || "no argument"} of ${quoted(view.words[verb - 1].form)}`;
  if (relation !== null) save(view, { kind: "argument", word: word.id, verb, relation }, label);
}

const linkAt = (source, position, id) => source.links.find((link) => link.position === position && link.id === id);

/** Make a link, or cut the one that is there. A link that is drawn but unlikely can go either way. */
export async function toggleLink(view, id, name, position) {
  const source = view.sources.find((one) => one.name === name);
  const pair = `${quoted(view.words[id - 1].form)} and ${quoted(source.forms[position])}`;
  const link = linkAt(source, position, id);
  const choices = [
    { label: "Cut it", value: false },
    { label: "Keep it", detail: "as certain", value: true },
  ];
  const doubtful = link && !link.likely;
  const linked = doubtful
    ? await ask({ question: `The link of ${pair}`, options: (text) => matching(choices, text) })
    : !link;
  if (linked === null) return;
  save(view, { kind: "link", word: id, source: name, position, linked }, `${linked ? "linked" : "unlinked"} ${pair}`);
}

async function editLinks(view, word) {
  const options = view.sources.flatMap((source) =>
    source.forms.map((form, position) => ({
      label: `${position + 1} \u2068${form}\u2069`,
      names: [position + 1, form],
      detail: source.name + (linkAt(source, position, word.id) ? ", linked" : ""),
      current: Boolean(linkAt(source, position, word.id)),
      value: [source.name, position],
      spot: { row: source.name, word: position },
    })),
  );
  const chosen = await askWord(about("Make or cut a link of", word), options);
  if (chosen) toggleLink(view, word.id, ...chosen);
}

export function editLayer(layer = state.layer) {
  point(state.id, layer);
  const special = { head: editHead, NER: editEntity, ArgOf: editArgument, links: editLinks }[layer];
  return (special ?? editLabel)(state.view, wordAt(), layer);
}

export async function splitWord() {
  const [view, word] = [state.view, wordAt()];
  const options = (text) => {
    const parts = text.split(/\s+/).filter(Boolean);
    const token = { label: parts.join(" + "), detail: "words of one token", value: { parts, multiword: true } };
    const tokens = { label: parts.join(" | "), detail: "separate tokens", value: { parts, multiword: false } };
    return parts.length < 2 ? [] : parts.join("") === word.form.replace(/\s/g, "") ? [tokens, token] : [token];
  };
  const hint = "Put spaces between the parts.";
  const split = await ask({ question: about("Split", word), text: word.form, amend: true, options, hint });
  const label = split && `split ${quoted(word.form)} into ${split.parts.map(quoted).join(" ")}`;
  if (split) save(view, { kind: "split word", word: word.id, ...split }, label);
}

export function mergeWords() {
  save(state.view, { kind: "merge words", word: state.id }, `merged ${quoted(wordAt().form)} with the next word`);
}

export function splitSentence() {
  save(state.view, { kind: "split sentence", word: state.id }, `a new sentence begins at ${quoted(wordAt().form)}`);
}

export function mergeSentences() {
  save(state.view, { kind: "merge sentences" }, "merged with the next sentence");
}
