// The leaderboard. With ?cycle in its address it pages through a long table by itself, for a projector.
import { drawChart } from "./chart.js";
import { byId, element, follow, now } from "./live.js";

const COLOURS = Array.from({ length: 10 }, (_, i) => `colour-${i}`);
const FEW_TEAMS = 12, PAGE_MILLISECONDS = 10000;
const cycles = new URLSearchParams(location.search).has("cycle");
const table = byId("standings");
let contest, colours = new Map(), scores = new Map();

// A team keeps its colour for as long as it stays among the leaders.
function assignColours(leaders) {
  const kept = new Map(leaders.map(({ team }) => [team, colours.get(team)]));
  const free = COLOURS.filter((colour) => ![...kept.values()].includes(colour));
  colours = new Map([...kept].map(([team, colour]) => [team, colour ?? free.shift()]));
}

function taskCell(cell, task) {
  const made = element("td", "task", element("span", "", !cell ? "–" : cell.score.toFixed(1) + (cell.pending ? "…" : "")));
  made.dataset.task = task;
  made.classList.add(!cell ? "untried" : cell.score || cell.pending ? "scored" : "failed");
  if (cell) {
    made.title = `${cell.score.toFixed(2)} points; ${cell.correct} of ${cell.submitted} submissions exactly right`;
    made.style.setProperty("--share", cell.score / 100);
  }
  return made;
}

function row({ team, rank, score, tasks, baseline }) {
  const name = element("th", "team", element("i", baseline ? "" : colours.get(team)), element("bdi", "", team));
  name.scope = "row";
  if (baseline) name.append(element("small", "", "baseline"));
  const made = element("tr", baseline ? "baseline" : "", element("td", "rank", rank ?? ""), name,
    ...tasks.map((cell, column) => taskCell(cell, contest.tasks[column])), element("td", "total", score.toFixed(2)));
  if (rank <= 3 && score > 0) made.dataset.medal = rank;
  if (!baseline && score > scores.get(team)) made.classList.add("risen");
  return made;
}

function showTable() {
  const wanted = byId("find").value.trim().toLowerCase();
  table.tHead.replaceChildren(element("tr", "", element("th", "rank", "Rank"), element("th", "team", "Team"),
    ...contest.tasks.map((task) => element("th", "task", task)), element("th", "total", "Points")));
  table.tBodies[0].replaceChildren(
    ...contest.standings.filter(({ team }) => team.toLowerCase().includes(wanted)).map(row));
  const teams = contest.standings.filter(({ baseline }) => !baseline);
  scores = new Map(teams.map(({ team, score }) => [team, score]));
  byId("empty").hidden = teams.length > 0;
  byId("find").hidden = cycles || (teams.length <= FEW_TEAMS && !wanted);
}

const leaders = () => contest.standings.filter(({ progress }) => progress).slice(0, COLOURS.length);

function showChart() {
  if (!contest) return;
  const limits = [contest.end, contest.frozen && contest.freeze].filter(Boolean).map(Date.parse);
  drawChart(byId("chart"), leaders().map((each) => ({ ...each, colour: colours.get(each.team) })),
    Date.parse(contest.start), Math.min(now(), ...limits));
}

function turnPage() {
  const top = table.tHead.rows[0].cells[0].getBoundingClientRect().bottom;
  const next = [...table.tBodies[0].rows].find((each) => each.getBoundingClientRect().bottom > innerHeight + 1);
  scrollTo(0, next ? scrollY + next.getBoundingClientRect().top - top : 0);
}

byId("find").addEventListener("input", showTable);
new ResizeObserver(showChart).observe(byId("progress"));
setInterval(showChart, PAGE_MILLISECONDS);
if (cycles) setInterval(() => contest && turnPage(), PAGE_MILLISECONDS);
follow("standings.json", (latest) => {
  contest = latest;
  document.body.classList.toggle("many-tasks", contest.tasks.length > 6);
  assignColours(leaders());
  showTable();
  showChart();
});
