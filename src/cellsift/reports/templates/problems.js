// The problems that the report leads with.

const FIRST_PROBLEMS = 6;
const MORE_PROBLEMS = 100;
let problemsShown = FIRST_PROBLEMS;

function drawProblems(totals, actions, most = problemsShown) {
  const passing = [...totals.problems].sort(([one], [other]) => one - other);
  fill(byId("problem-list"), passing.slice(0, most).map(([at, counts]) => problemItem(at, counts, actions)));

  const rest = passing.length - most;
  const showMore = () => {
    problemsShown += MORE_PROBLEMS;
    drawProblems(totals, actions);
    byId("problem-list").children[most].querySelector(".show-cells").focus();
  };
  const hidden = data.problems.length - passing.length;
  fill(
    byId("problems-rest"),
    rest > 0 && button(`Show ${counted(Math.min(rest, MORE_PROBLEMS), "more problem")}`, showMore),
    rest > MORE_PROBLEMS && ` ${number(rest)} are not shown yet.`,
    hidden > 0 && ` The filters hide ${counted(hidden, "problem")}.`,
    !data.problems.length && "None was found.",
  );
}

function problemItem(at, { flagged, listed }, actions) {
  const problem = data.problems[at];
  const show = button(state.problem === at ? "Show all problems" : "Show cells", () => actions.openProblem(at), ".show-cells");
  show.dataset.key = `problem ${at}`;
  return make(
    "li",
    {},
    make(
      "div",
      {},
      make("div.problem-title", {}, make("h3", {}, problemTitle(problem, shown)), show),
      make("p", {}, problemSentence(problem)),
      flagged < problem.cells && make("p.cut-note", {}, `${number(flagged)} of them pass the filters.`),
      listed < flagged && make("p.cut-note", {}, `This report lists ${number(listed)} of them.`),
    ),
    exampleList(problem, 60),
    make(
      "div.fate",
      {},
      repairBadge(problem.repair),
      problem.repair === "proposed" && make("code", {}, `--approve ${problem.problem}`),
    ),
  );
}
