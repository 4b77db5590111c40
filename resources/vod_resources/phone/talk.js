// Talks to the class. Addresses are relative, so the page works under any path of a proxy.
const CODE = location.pathname.split("/").pop().toUpperCase();
const GIVE_UP_MS = 11000; // a little longer than the server holds a request for news
const DOUBLE_TAP_MS = 500;
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

// The token is this phone's seat. With the unsent choice, it outlasts a reload or a closed tab.
const kept = recall() || { token: newToken(), choice: null };
let shown = null;
let listening = null;
let joined = false;
let deadline = null;
let wholeTime = 1;
let resting = false;
let lastButton = null;

function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function recall() {
  try {
    return JSON.parse(localStorage.getItem(`vod-lab ${CODE}`));
  } catch (storageIsBlocked) {
    return history.state;
  }
}

function keep() {
  try {
    localStorage.setItem(`vod-lab ${CODE}`, JSON.stringify(kept));
  } catch (storageIsBlocked) {
    history.replaceState(kept, "");
  }
}

// Gives the answer, or else its status, which is 0 if none came.
async function post(action, message, patience, stopper = new AbortController()) {
  const timer = setTimeout(() => stopper.abort(), patience);
  try {
    const answer = await fetch(`api/${action}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${kept.token}`, "Content-Type": "application/json" },
      body: JSON.stringify(message),
      signal: stopper.signal,
    });
    return answer.ok ? await answer.json() : { failed: true, status: answer.status };
  } catch (noAnswer) {
    return { failed: true, status: 0 };
  } finally {
    clearTimeout(timer);
  }
}

// This round's choice, as the server has it or as it is being sent.
function currentChoice() {
  const game = shown.game;
  if (!game || game.over) return null;
  if (game.chosen) return { choice: game.chosen, accepted: true };
  const own = kept.choice;
  return own && own.part === shown.part && own.round === game.played + 1 ? own : null;
}

function draw() {
  if (!shown) return;
  const playing = Boolean(shown.game) && !shown.game.over && !shown.paused;
  const due = playing && !currentChoice() && !resting;
  const voting = Boolean(shown.vote) && !playing;
  $("vote").hidden = !voting;
  $("game").hidden = voting;
  if (voting) drawVote(shown.vote, vote);
  drawGame(shown, currentChoice(), due);
  // A disabled button drops the focus, which somebody on a keyboard would have to find again.
  if (due && lastButton && document.activeElement === document.body) {
    lastButton.focus({ preventScroll: true });
  }
  tick();
}

function tick() {
  drawClock(deadline === null ? null : Math.max(deadline - Date.now(), 0) / 1000, wholeTime);
}

function show(screen) {
  const roundOf = (each) => each && `${each.stage} ${each.part} ${each.game && each.game.played}`;
  if (roundOf(screen) !== roundOf(shown) || screen.left > wholeTime) wholeTime = screen.left || 1;
  deadline = screen.left === null ? null : Date.now() + screen.left * 1000;
  shown = screen;
  draw();
}

function choose(choice) {
  // The next round may open between the two taps of a double tap.
  resting = true;
  sleep(DOUBLE_TAP_MS).then(() => {
    resting = false;
    draw();
  });
  lastButton = $(choice);
  kept.choice = { part: shown.part, round: shown.game.played + 1, choice, accepted: false };
  keep();
  draw();
  send(kept.choice);
}

// Until it is answered. The server takes only a round's first choice, so repeats do no harm.
async function send(own) {
  while (own === kept.choice && !own.accepted) {
    const answer = await post("choose", own, 3000);
    if (answer.failed) {
      await sleep(500);
    } else {
      Object.assign(own, { accepted: true, choice: answer.stands || own.choice });
      if (!answer.stands && own === kept.choice) kept.choice = null;
      keep();
      draw();
    }
  }
}

let latestVote = null;
async function vote(question, option) {
  const own = (latestVote = { question, option });
  while (own === latestVote && (await post("vote", own, 3000)).failed) await sleep(500);
}

async function listen() {
  let seen = null;
  for (let failures = 0; ; ) {
    listening = new AbortController();
    const answer = joined
      ? await post("state", { seen }, GIVE_UP_MS, listening)
      : await post("join", { code: CODE, ticket: location.hash.slice(1) }, GIVE_UP_MS, listening);
    if (answer.status === 403) return drawDoor("wrong_code");
    if (answer.status === 400 && !joined) return drawDoor("full");
    failures = answer.failed ? failures + 1 : 0;
    put("offline", failures > 1 && !(shown && shown.stage === "over") ? say("offline") : "");
    seen = answer.stamp;
    if (answer.failed) {
      joined = false;
      if (failures > 1) await sleep(Math.min(failures * 100, 1500) + Math.random() * 500);
    } else if (joined) {
      show(answer);
    } else {
      joined = true;
      put("nickname", say("you_are", answer));
    }
  }
}

// A request that was open while the screen was locked or the signal lost may never be answered.
function reconnect() {
  if (listening && !document.hidden) listening.abort();
}

$("door").onsubmit = (event) => {
  event.preventDefault();
  location.assign(`./${encodeURIComponent($("code").value.trim().toUpperCase())}`);
};
for (const choice of "CD") $(choice).onclick = () => choose(choice);
document.addEventListener("visibilitychange", reconnect);
window.addEventListener("online", reconnect);
window.addEventListener("storage", () => {
  // The student has chosen in another tab.
  const other = recall();
  if (other && other.choice && other.choice.accepted) kept.choice = other.choice;
  draw();
});
if (CODE) {
  keep();
  setInterval(tick, 250);
  listen();
  if (kept.choice) send(kept.choice);
} else {
  drawDoor("");
}
