// What both pages share: polling, the heading and the clock. Text from the server only ever becomes text nodes.

const POLL_MILLISECONDS = 2000;

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

let contest, connected = true, skew = 0;

// By the server's clock, which is the one that ends the contest.
export const now = () => Date.now() + skew;

export const timeOfDay = (time, more) =>
  new Date(time).toLocaleString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23", ...more });

function duration(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000), days = Math.floor(seconds / 86400);
  return (days ? `${days}d ` : "") + new Date(seconds * 1000).toISOString().slice(11, 19);
}

function clock() {
  const [start, end] = [contest.start, contest.end].map(Date.parse);
  if (now() >= end || contest.revealed) return ["", "Finished"];
  if (now() < start) return ["Starts in", duration(start - now())];
  return end ? ["Time left", duration(end - now())] : ["Open", timeOfDay(now(), { second: "2-digit" })];
}

function showHeading() {
  byId("notice").textContent = !connected ? "No connection: this may be out of date"
    : contest.frozen ? `Frozen since ${timeOfDay(contest.freeze)}` : "";
  if (!contest) return;
  document.title = byId("name").textContent = contest.name;
  byId("reveal").hidden = !contest.revealed;
  [byId("phase").textContent, byId("time").textContent] = clock();
}

// Calls `show` with the document at this path, now and whenever it changes.
export async function follow(path, show) {
  let shown;
  setInterval(() => contest && showHeading(), 250);
  for (;;) {
    const response = await fetch(path, { signal: AbortSignal.timeout(10 * POLL_MILLISECONDS) }).catch(() => null);
    const text = response?.ok && await response.text().catch(() => null);
    connected = Boolean(text);
    if (connected) {
      // The header has whole seconds, so a smaller difference is noise.
      const measured = Date.parse(response.headers.get("Date")) + 500 - Date.now();
      if (Math.abs(measured - skew) > 1500) skew = measured;
      if (text !== shown) show(contest = JSON.parse(shown = text));
    }
    showHeading();
    await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
  }
}
