// The address holds the query and any changed setting, so a search can be shared and Back works.
import { documentView, fixed, hitItem, signal } from "./hits.js";
import { attempt, byId, call, capitalised, element } from "./shared.js";

const PAGE = 10;
const MOST_HITS = 100;
const WIDEST_WEIGHT = 2;

let server;
let hits = PAGE;
let latest = 0;

const address = () => new URLSearchParams(location.search);
const currentKind = () => address().get("relevance") ?? server.settings.relevance;
const signalNames = () => Object.keys(server.relevance[server.settings.relevance]);

function go(changes, { remember = false } = {}) {
  const next = address();
  for (const [name, value] of Object.entries(changes)) value === null ? next.delete(name) : next.set(name, value);
  history[remember ? "pushState" : "replaceState"](null, "", `?${next}`);
  return search();
}

function ask(query) {
  hits = PAGE;
  byId("query").value = query;
  go({ q: query }, { remember: query !== address().get("q") });
}

function search() {
  const query = (address().get("q") ?? "").trim();
  const turn = ++latest;
  document.title = query ? `${query} · concrete-rerank` : "concrete-rerank";
  byId("welcome").hidden = Boolean(query);
  if (!query) return void (byId("results").hidden = true);
  const weights = [...address()].filter(([name]) => signalNames().includes(name));
  const request = { query, hits, relevance: currentKind(), compare: true, suggest: 6, ...Object.fromEntries(weights) };
  byId("results").ariaBusy = true;
  return attempt(async () => {
    const answer = await call("search", request);
    if (turn === latest) show(answer);
  });
}

function show(answer) {
  const items = (list, isFirstStage) => list.map((hit) => hitItem(hit, isFirstStage, () => attempt(() => open(hit))));
  const terms = answer.suggestions.map((term) => button(`+ ${term}`, () => ask(`${answer.query} ${term}`)));
  const hadFocus = byId("results").contains(document.activeElement) || byId("welcome").contains(document.activeElement);
  byId("query-signal").replaceChildren(signal("concreteness", answer.concreteness, "Query concreteness"));
  byId("suggested").replaceChildren(...(terms.length ? [element("span", { className: "soft" }, "Concrete terms")] : []), ...terms);
  byId("first").replaceChildren(...items(answer.first_stage, true));
  byId("reranked").replaceChildren(...items(answer.hits, false));
  byId("relevance").value = answer.settings.relevance;
  byId("status").textContent = `${answer.hits.length} results for ${answer.query}`;
  byId("nothing").hidden = answer.hits.length > 0;
  byId("lists").hidden = answer.hits.length === 0;
  byId("more").hidden = answer.hits.length < hits || hits >= MOST_HITS;
  Object.assign(byId("results"), { hidden: false, ariaBusy: false });
  for (const name of signalNames()) {
    if (!byId(name).matches(":active")) setSlider(name, answer.settings[name]);
  }
  if (hadFocus && document.activeElement === document.body) byId("query").focus({ preventScroll: true });
  lightUp(null);
}

async function open(hit) {
  const dialog = byId("document");
  const found = await call(`document?${new URLSearchParams({ id: hit.id })}`);
  dialog.replaceChildren(...documentView(hit, found, () => dialog.close()));
  dialog.showModal();
  dialog.scrollTop = 0;
}

const button = (label, onclick) => element("button", { onclick }, label);

function slider(name) {
  let waiting;
  const input = element("input", { id: name, type: "range", step: 0.05 });
  input.oninput = () => {
    setSlider(name, input.valueAsNumber);
    latest++;
    clearTimeout(waiting);
    waiting = setTimeout(() => go({ [name]: input.value }), 60);
  };
  const label = element("label", { htmlFor: name }, capitalised(name));
  return element("div", { className: `slider ${name}` }, label, element("output", { ariaHidden: true }), input);
}

function setSlider(name, weight) {
  const input = byId(name);
  const widest = Math.max(WIDEST_WEIGHT, Number(input.max), Math.ceil(Math.abs(weight)));
  Object.assign(input, { min: -widest, max: widest, value: weight });
  input.style.setProperty("--at", (weight + widest) / (2 * widest));
  input.previousElementSibling.textContent = fixed(weight, 2);
}

/** Mark one document in both lists, and join its two places with a curve. */
function lightUp(id) {
  const items = [...byId("lists").querySelectorAll(".hit")];
  const lit = items.filter((item) => item.classList.toggle("lit", item.dataset.id === id));
  const { top, width } = byId("link").parentNode.getBoundingClientRect();
  const [from, to] = lit.map((item) => item.getBoundingClientRect().top + item.offsetHeight / 2 - top);
  byId("link").setAttribute("d", lit.length === 2 ? `M0 ${from} C${width} ${from} 0 ${to} ${width} ${to}` : "");
}

function restore() {
  hits = PAGE;
  byId("query").value = address().get("q") ?? byId("query").value;
  return search();
}

byId("search").onsubmit = (event) => {
  event.preventDefault();
  started.then(() => server && ask(byId("query").value));
};
byId("more").onclick = async () => {
  hits += PAGE;
  await search();
  byId("reranked").children[hits - PAGE]?.querySelector("button").focus();
};
const defaultWeights = () => Object.fromEntries(signalNames().map((name) => [name, null]));
byId("relevance").onchange = (event) => go({ ...defaultWeights(), relevance: event.target.value });
byId("reset").onclick = () => go({ ...defaultWeights(), relevance: null });
for (const type of ["pointerover", "focusin"]) {
  addEventListener(type, (event) => lightUp(event.target.closest?.(".hit")?.dataset.id));
}
addEventListener("popstate", restore);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("query") || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  byId("query").select();
  byId("query").focus();
});

const started = attempt(async () => {
  server = await call("settings");
  byId("sliders").append(...signalNames().map(slider));
  byId("relevance").append(...Object.keys(server.relevance).map((kind) => new Option(kind)));
  byId("examples").append(...server.examples.map((query) => button(query, () => ask(query))));
}).then(() => server && restore());
