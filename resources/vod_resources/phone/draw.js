// Shows a screen that the server sent. Everything goes in as text, never as HTML.
const $ = (id) => document.getElementById(id);
const points = (value) => String(Math.round(value * 100) / 100);
const say = (key, blanks = {}) => WORDS[key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);

// A screen reader announces every write, so unchanged text is left alone.
function put(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function make(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function statusOf(screen, choice) {
  const game = screen.game;
  if (screen.stage !== "playing") return screen.stage;
  if (!game) return screen.part < screen.parts ? "late" : "too_late";
  if (game.over) return game.replaced ? "replaced" : "finished";
  if (screen.paused) return "paused";
  if (game.forced) return game.forced === "C" ? "forced_volunteer" : "forced_hold_back";
  if (!choice) return game.away ? "away" : "choose";
  if (!choice.accepted) return "sending";
  return choice.choice === "C" ? "chose_volunteer" : "chose_hold_back";
}

function lastRound(game) {
  if (!game || !game.played || game.replaced) return "";
  const last = game.rounds[game.rounds.length - 1];
  let key = last[game.seat] === "C" ? "last_you" : last.includes("C") ? "last_others" : "last_nobody";
  if (game.several === "spoil" && last.indexOf("C") !== last.lastIndexOf("C")) key = "last_spoiled";
  if (game.stood_in) key = game.was_forced ? "last_forced" : "last_stood_in";
  const news = game.new_costs && !game.over ? " " + say("new_costs") : "";
  return say(key, { points: points(game.earned) }) + news;
}

function drawRaster(game) {
  const columns = Math.max(Math.min(game.length || 24, 24), game.rounds.length);
  const first = game.played - game.rounds.length + 1;
  $("seats").textContent = "";
  game.costs.forEach((cost, seat) => {
    const own = seat === game.seat;
    const name = make("th", "", (own ? say("you") : say("player", { player: seat + 1 })) + " ");
    name.scope = "row";
    name.append(make("small", "", say("cost", { points: points(cost) })));
    if (game.focal === seat + 1) name.append(make("br"), make("small", "", "★ " + say("focal")));
    const marks = make("div", "marks");
    const did = [];
    for (let place = 0; place < columns; place++) {
      const choice = place < game.rounds.length ? game.rounds[place][seat] : "";
      if (choice === "C") did.push(first + place);
      marks.append(make("i", choice));
    }
    marks.setAttribute("role", "img");
    marks.setAttribute("aria-label", say(did.length ? "volunteered_in" : "never", { rounds: did.join(", ") }));
    const row = make("tr", own ? "own" : "");
    row.append(name, make("td"));
    row.lastChild.append(marks);
    $("seats").append(row);
  });
}

function drawGame(screen, choice, due) {
  const game = screen.game;
  const heading = [];
  if (game && screen.parts > 1) heading.push(say("part", screen));
  if (game && !game.over) {
    heading.push(say(game.length ? "round_of" : "round", { round: game.played + 1, rounds: game.length }));
  }
  put("round", heading.join(" · ") || say("title"));
  put("score", game || screen.score ? say("score", { points: points(screen.score) }) : "");
  put("last", lastRound(game));
  put("status", say(statusOf(screen, choice)));
  const playing = game && !game.over;
  const variant = (key) => (game && WORDS[`${key}_${game.several}`] ? `${key}_${game.several}` : key);
  put("rules", say(variant("rules")));
  put("if-C", playing ? say(variant("if_volunteer"), { points: points(game.benefit - game.costs[game.seat]) }) : "");
  put("if-D", playing ? say(variant("if_hold_back"), { points: points(game.benefit) }) : "");
  for (const id of "CD") {
    $(id).disabled = !due || Boolean(game.forced && game.forced !== id);
    $(id).classList.toggle("chosen", Boolean(choice) && choice.choice === id);
  }
  $("raster").hidden = !game;
  if (game) drawRaster(game);
}

function drawVote(vote, cast) {
  if ($("vote").dataset.number !== String(vote.number)) {
    $("vote").dataset.number = vote.number;
    put("question", vote.text);
    $("options").textContent = "";
    vote.options.forEach((text, option) => {
      const button = make("button");
      button.append(make("span", "", text), make("b"));
      button.onclick = () => cast(vote.number, option);
      $("options").append(button);
    });
    $("question").focus();
  }
  const total = vote.tally ? vote.tally.reduce((sum, count) => sum + count, 0) : 0;
  [...$("options").children].forEach((button, option) => {
    button.disabled = Boolean(vote.tally);
    button.setAttribute("aria-pressed", option === vote.chosen);
    button.lastChild.textContent = vote.tally ? vote.tally[option] : "";
    button.style.setProperty("--share", `${total ? (100 * vote.tally[option]) / total : 0}%`);
  });
  put("vote-status", say(vote.tally ? "votes" : vote.chosen === null ? "vote" : "voted"));
}

function drawClock(left, whole) {
  put("left", left === null ? "" : say("seconds_left", { seconds: Math.ceil(left) }));
  $("sand").style.width = `${left ? (100 * left) / whole : 0}%`;
  document.body.classList.toggle("hurry", left !== null && left <= 5 && !($("C").disabled && $("D").disabled));
}

function drawDoor(refusal) {
  $("game").hidden = $("vote").hidden = true;
  $("door").hidden = false;
  put("refusal", refusal ? say(refusal) : "");
  $("code").focus();
}
