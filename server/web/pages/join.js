// How to join: the address, the pin, the tasks and the commitment.
import { byId, element, follow, timeOfDay } from "./live.js";

const quoted = (word) => /^[\w.:/@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
const date = (time) => timeOfDay(time, { year: "numeric", month: "short", day: "numeric", timeZoneName: "short" });

function facts(task) {
  const exact = task.scoring === "exact";
  const query = (kind) => kind + (task.budget?.[kind] === undefined ? "" : `: at most ${task.budget[kind]}`)
    + (exact && !task.practice ? `, each costing ${task.weights?.[kind] ?? 1}` : "");
  const reference = typeof task.reference === "number" ? `a cost of ${task.reference}`
    : `the learner ${task.reference ?? "auto"}`;
  return {
    "Target": `${task.class}, over ${task.alphabet?.join(", ") ?? `${task.n} variables`}`,
    "Queries": task.queries.map(query).join("\n"),
    "Counterexamples": task.queries.some((kind) => ["eq", "subset", "superset"].includes(kind))
      && (task.strategy ?? "chosen by an adversary"),
    "Examples": task.distribution,
    "Runs": task.practice ? "as many as you like" : `instances: ${task.instances}; attempts: ${task.attempts}`,
    "Scoring": !exact ? `accuracy on ${task.sample.size} points from ${task.sample.distribution}`
      : !task.practice && `exact, against ${reference}`,
  };
}

function card(task) {
  const title = element("h3", "", task.name);
  if (task.practice) title.append(element("small", "", "practice, not scored"));
  const rows = Object.entries(facts(task)).filter(([, value]) => value)
    .flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
  return element("article", "", title, element("p", "", task.description ?? ""), element("dl", "", ...rows));
}

follow("info.json", (contest) => {
  // A server that listens on every address is reached where this page was.
  const address = contest.address.replace(/^(tls:)?(0\.0\.0\.0|\[::\])(?=:)/, `$1${location.hostname}`);
  const practice = contest.tasks.find((task) => task.practice), first = (practice ?? contest.tasks[0])?.name ?? "TASK";
  byId("setup").textContent = [
    `export QUERENT_SERVER=${quoted(address)}`,
    contest.pin && `export QUERENT_PIN=${contest.pin}`,
    "export QUERENT_TOKEN=YOUR_TOKEN",
    "querent list targets",
    practice && `querent learn ${quoted(first)}`,
  ].filter(Boolean).join("\n");
  byId("compare").hidden = !contest.pin || location.protocol === "https:";
  byId("wire").textContent = [{ op: "hello", token: "YOUR_TOKEN" }, { op: "open", target: first }]
    .map((request) => JSON.stringify(request)).join("\n");
  byId("times").textContent = [["Scored tasks appear on", contest.start], ["The standings freeze on", contest.freeze],
    ["Scored tasks close on", contest.end]].filter(([, time]) => time).map(([what, time]) => `${what} ${date(time)}.`).join(" ");
  byId("tasks").replaceChildren(...contest.tasks.map(card));
  byId("commitments").replaceChildren(...contest.commitments.map(({ commitment, time }) =>
    element("li", "", element("code", "", commitment), ` from ${date(time)}`)));
  byId("check").textContent = "querent runs --out transcripts\n"
    + `querent verify ${quoted(`transcripts/${first}-1.jsonl`)} --reveal reveal.json --commitment ${contest.commitment}`;
});
