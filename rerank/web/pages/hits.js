// A hit in a list, and its document in full.
import { capitalised, element } from "./shared.js";

const MIDDLE = 3;
const PARAGRAPHS_IN_VIEW = 2;

export const fixed = (number, digits) => (number === null ? "–" : number.toFixed(digits).replace("-", "−"));

export function signal(name, value, label = capitalised(name)) {
  const meter = element("span", { className: "meter" });
  meter.style.setProperty("--share", `${((value ?? 1) - 1) * 25}%`);
  return element("div", { className: name }, element("dt", {}, label), element("dd", {}, meter, fixed(value, 1)));
}

export function hitItem(hit, isFirstStage, open) {
  const characters = Array.from(hit.snippet.text);
  const matches = hit.snippet.matches.map(([start, end]) => ({ start, end }));
  const snippet = wrapped(characters, { start: 0, end: characters.length }, matches, (text) => element("mark", {}, text));
  const title = element("button", { className: "link", dir: "auto", onclick: open }, hit.title || hit.id);
  const item = element(
    "li",
    { className: "hit card" },
    element("span", { className: "soft" }, isFirstStage ? hit.first_rank : hit.rank),
    element("h3", {}, title),
    isFirstStage ? element("span", { className: "soft" }, hit.move ? `now ${hit.rank}` : "") : move(hit),
    element("p", { dir: "auto" }, snippet),
    signals(hit),
  );
  item.dataset.id = hit.id;
  return item;
}

export function documentView(hit, found, close) {
  const characters = Array.from(found.text);
  const paragraphs = found.paragraphs.map((paragraph, place) => {
    const isBest = place === found.most_concrete;
    const label = `${isBest ? "Most concrete paragraph" : "Concreteness"} · ${fixed(paragraph.concreteness, 1)}`;
    const words = found.words.filter((word) => paragraph.start <= word.start && word.start < paragraph.end);
    return element(
      "section",
      { className: isBest ? "paragraph best" : "paragraph" },
      element("p", { className: "soft" }, label),
      element("p", { className: "text", dir: "auto" }, wrapped(characters, paragraph, words, shaded)),
    );
  });
  const onclick = () => paragraphs[found.most_concrete].scrollIntoView();
  const jump = element("button", { className: "jump", onclick }, "Go to the most concrete paragraph");
  const cut = `The first ${characters.length.toLocaleString("en")} of ${found.length.toLocaleString("en")} characters.`;
  return [
    element(
      "div",
      { className: "head" },
      element("h2", { id: "document-title", dir: "auto" }, found.title || found.id),
      element("button", { onclick: close }, "Close"),
      signals(hit),
      element("p", { className: "soft" }, account(hit)),
      found.most_concrete >= PARAGRAPHS_IN_VIEW ? jump : null,
    ),
    element(
      "div",
      { className: "body" },
      ...(paragraphs.length ? paragraphs : [element("p", { className: "text" }, found.text)]),
      characters.length < found.length ? element("p", { className: "soft" }, cut) : null,
    ),
    element("p", { className: "legend soft" }, "Abstract words", element("i"), "Concrete words"),
  ];
}

function signals(hit) {
  return element("dl", { className: "signals" }, ...Object.entries(hit.signals).map((entry) => signal(...entry)));
}

function move(hit) {
  if (!hit.move) return element("span", { className: "soft" }, "no move");
  const [className, arrow] = hit.move > 0 ? ["up", "↑"] : ["down", "↓"];
  const title = `${capitalised(className)} ${Math.abs(hit.move)} from rank ${hit.first_rank} in BM25`;
  return element("span", { className: `soft ${className}`, title, role: "img" }, `${arrow} ${Math.abs(hit.move)}`);
}

function account(hit) {
  const parts = Object.entries(hit.parts).map(([name, part]) => `${name}\u00a0${fixed(part, 2)}`);
  const sum = parts.length ? `\nIts score of ${fixed(hit.score, 2)} is ${parts.join(" + ")}.` : "";
  return `Document ${hit.id} is at rank ${hit.rank}, from ${hit.first_rank} in BM25.${sum}`;
}

function shaded(text, { concreteness }) {
  if (concreteness === null) return text;
  const className = concreteness > MIDDLE ? "word concrete" : "word abstract";
  const word = element("span", { className, title: `Concreteness ${fixed(concreteness, 1)}` }, text);
  // Squared, so that only words near the ends of the scale stand out.
  word.style.setProperty("--strength", `${Math.round(25 * (concreteness - MIDDLE) ** 2)}%`);
  return word;
}

/** The server counts code points and JavaScript's strings do not, so `characters` is an array of them. */
function wrapped(characters, whole, spans, wrap) {
  const between = (start, end) => characters.slice(start, end).join("");
  const pieces = new DocumentFragment();
  let done = whole.start;
  for (const span of spans) {
    const start = Math.max(done, span.start);
    pieces.append(between(done, start), wrap(between(start, span.end), span));
    done = Math.max(done, span.end);
  }
  pieces.append(between(done, whole.end));
  return pieces;
}
