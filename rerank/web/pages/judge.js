import { attempt, byId, call, capitalised, element } from "./shared.js";

const form = byId("answers");
const earlier = [];
let questions, judge, task, active;
let busy = false;

const keyOf = (level) => String(level.value)[0];
const answerTo = (question) => question.levels.find((level) => String(level.value) === form[question.name].value)?.value;
const isSpam = () => form.relevance?.value === "spam";
const asked = () => questions.filter((question) => question.name === "relevance" || !isSpam());
const unanswered = () => asked().find((question) => answerTo(question) === undefined);
const forJudge = (path) => `${path}?${new URLSearchParams({ judge })}`;

/** One request at a time: a key pressed meanwhile must not land on an item that the judge has not seen. */
async function act(action) {
  if (busy) return;
  busy = true;
  await attempt(action);
  busy = false;
}

function showOnly(view) {
  for (const id of ["sign-in", "task", "done"]) byId(id).hidden = id !== view;
  byId("session").hidden = view === "sign-in";
  for (const back of document.querySelectorAll(".back")) back.disabled = !earlier.length;
  byId({ "sign-in": "name", task: "item", done: "done" }[view]).focus();
  scrollTo(0, 0);
}

function showTurn({ task, rated, left }) {
  byId("count").textContent = `${rated} saved, ${left} left`;
  Object.assign(byId("progress"), { max: rated + left || 1, value: rated });
  showTask(task);
}

function showTask(next) {
  task = next;
  showOnly(task ? "task" : "done");
  if (!task) return;
  for (const field of ["query", "title", "text"]) byId(field).textContent = task[field];
  byId("title").hidden = !task.title;
  byId("again").hidden = task.look === 1;
  byId("questions").replaceChildren(...questions.map(questionRow));
  activate(task.yours && !isSpam() ? questions.find(isScale) : questions[0]);
}

const isScale = (question) => question.name !== "relevance";

function questionRow(question) {
  const { name, levels } = question;
  const choices = levels.map((level) => {
    const input = element("input", { type: "radio", className: "unseen", name, value: level.value });
    input.checked = task.yours?.[name] === level.value;
    const key = isScale(question) ? null : element("kbd", { ariaHidden: true }, keyOf(level).toUpperCase());
    return element("label", { title: level.meaning }, input, capitalised(String(level.value)), key);
  });
  const others = task.others.map((answers) => answers[name] ?? "–").join(", ");
  const row = element(
    "div",
    { id: name, className: "question", role: "radiogroup", ariaLabel: capitalised(name) },
    element("p", {}, capitalised(name), others ? element("span", { className: "soft" }, `Others gave ${others}`) : null),
    element("div", { className: "row" }, ...choices),
  );
  row.addEventListener("focusin", () => activate(question));
  // The arrow keys also click a radio button, with no count, and must leave the rubric where it is.
  row.onclick = (event) => (event.detail && event.target.closest("label") ? setTimeout(moveOn, 0, question) : activate(question));
  return row;
}

function activate(question) {
  active = question;
  for (const each of questions) {
    byId(each.name).classList.toggle("active", each === active);
    byId(each.name).classList.toggle("skipped", !asked().includes(each));
  }
  const levels = active.levels.flatMap(({ value, meaning, example }) => [
    element("dt", {}, capitalised(String(value))),
    element("dd", {}, capitalised(meaning), example ? element("q", { className: "soft" }, example) : null),
  ]);
  const guidance = active.guidance.map((text) => element("p", { className: "soft" }, text));
  byId("rubric").replaceChildren(element("h2", {}, capitalised(active.name)), element("dl", {}, ...levels), ...guidance);
}

function moveOn(question) {
  byId("error").textContent = "";
  activate(asked()[asked().indexOf(question) + 1] ?? question);
}

/** A letter answers relevance at any time. A digit answers the active scale, or else the first. */
function press(key) {
  const question = [active, ...questions].find(({ levels }) => levels.some((level) => keyOf(level) === key));
  if (!question) return false;
  form[question.name].value = question.levels.find((level) => keyOf(level) === key).value;
  byId("item").focus({ preventScroll: true });
  moveOn(question);
  return true;
}

function save() {
  const missing = unanswered();
  if (missing) {
    activate(missing);
    byId("error").textContent = `Not saved yet: answer ${missing.name} first.`;
    return;
  }
  const answers = Object.fromEntries(asked().map((question) => [question.name, answerTo(question)]));
  act(async () => {
    const turn = await call("api/ratings", { judge, item: task.item, look: task.look, ...answers }).catch((error) => {
      throw new Error(`Not saved. ${error.message}`);
    });
    earlier.push(task.item);
    showTurn(turn);
  });
}

function back() {
  if (!earlier.length) return;
  act(async () => {
    const before = await call(forJudge(`api/items/${earlier.at(-1)}`));
    earlier.pop();
    showTask(before);
  });
}

async function resume() {
  showTurn(await call(forJudge("api/next")));
  byId("leave").textContent = `Not ${judge}?`;
  sessionStorage.setItem("judge", judge);
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  judge = byId("name").value.trim();
  act(resume);
};
form.onsubmit = (event) => {
  event.preventDefault();
  save();
};
byId("leave").onclick = () => {
  sessionStorage.removeItem("judge");
  location.reload();
};
byId("check").onclick = () => act(resume);
for (const button of document.querySelectorAll(".back")) button.onclick = back;

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("session").hidden || event.target.closest("dialog")) return;
  if (busy || event.repeat) return;
  const key = event.key.toLowerCase();
  if (key === "b") back();
  else if (!task) return;
  else if (key === "enter" && !event.target.closest("button")) save();
  else if (key === "backspace") activate(questions[Math.max(questions.indexOf(active) - 1, 0)]);
  else if (!press(key)) return;
  event.preventDefault();
});

act(async () => {
  questions = await call("api/rubric");
  judge = sessionStorage.getItem("judge");
  if (judge) await resume();
  else showOnly("sign-in");
});
