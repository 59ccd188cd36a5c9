// Each leading team's points over time, as steps.
import { timeOfDay } from "./live.js";

const SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR;
const TIME_STEPS = [SECOND, 5 * SECOND, 15 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR,
  12 * HOUR, DAY, 2 * DAY, 7 * DAY, 30 * DAY, 365 * DAY];
const POINT_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function* timeTicks(from, to, most) {
  const step = TIME_STEPS.find((each) => (to - from) / each <= most) ?? TIME_STEPS.at(-1);
  const zone = new Date(from).getTimezoneOffset() * MINUTE;
  for (let time = Math.ceil((from - zone) / step) * step + zone; time <= to; time += step)
    yield [time, step >= DAY ? new Date(time).toLocaleDateString([], { month: "short", day: "numeric" })
      : timeOfDay(time, step < MINUTE ? { second: "2-digit" } : {})];
}

// `teams` are best first, each with `team`, `progress` and the class of its `colour`.
export function drawChart(svg, teams, start, until) {
  const { width, height } = svg.getBoundingClientRect(), em = parseFloat(getComputedStyle(svg).fontSize);
  const [left, right, top, bottom] = [3 * em, width - 2.2 * em, em, height - 2 * em];
  const times = teams.flatMap(({ progress }) => progress.map(([time]) => time));
  const to = Math.max(until, ...times), first = Math.min(to - SECOND, ...times);
  const from = start < first ? start : first - (to - first) / 20;
  const best = teams[0]?.score ?? 100, step = POINT_STEPS.find((each) => best / each <= 5);
  const highest = Math.ceil(best / step) * step;
  const x = (time) => left + (right - left) * (time - from) / (to - from);
  const y = (points) => bottom - (bottom - top) * points / highest;

  const parts = [];
  for (let points = 0; points <= highest; points += step)
    parts.push(shape("path", { class: "grid", d: `M${left} ${y(points)}H${right}` }),
      shape("text", { x: left - em / 2, y: y(points) + em / 3, "text-anchor": "end" }, points));
  for (const [time, label] of teams.length ? timeTicks(from, to, (right - left) / (5 * em)) : [])
    parts.push(shape("text", { x: x(time), y: bottom + 1.4 * em, "text-anchor": "middle" }, label));
  for (const { team, progress, colour, score } of [...teams].reverse()) {
    const steps = progress.map(([time, points]) => `H${x(time)}V${y(points)}`).join("");
    parts.push(shape("g", { class: colour }, shape("title", {}, team),
      shape("path", { class: "line", d: `M${left} ${bottom}${steps}H${right}` }),
      shape("circle", { cx: right, cy: y(score), r: em / 3 })));
  }
  svg.replaceChildren(...parts);
}
