import * as Plot from "@observablehq/plot";
import type { Inside } from "../contract";
import { count, shorten } from "../format";
import type { Chart } from "./chart";

/** The slider below the chart is inset by the same amounts. */
export const TIMELINE_MARGINS = { left: 52, right: 22 };
const LABELLED_ARMS = 12;

/** Which arm one run pulled at each round, with a cross for each event. */
export function timelineChart(
  { arms, rounds, events, stride }: Inside,
  pulls: { round: number; arm: number }[],
  colour: string,
): Chart {
  const marked = events.filter((event) => event.arm !== null);
  const step = Math.ceil(arms.length / LABELLED_ARMS);
  return {
    title: "The arm pulled at each round",
    note: `${stride > 1 ? `One round in ${count(stride)} is drawn.` : "Every round is drawn."}${marked.length ? " Crosses are the events listed below." : ""}`,
    legend: [],
    options: (width) => ({
      height: Math.min(arms.length, LABELLED_ARMS) * 12 + 52,
      marginLeft: TIMELINE_MARGINS.left,
      marginRight: TIMELINE_MARGINS.right,
      marginTop: 16,
      marginBottom: 34,
      style: { fontSize: "11px" },
      x: { label: "Rounds", domain: [1, Math.max(rounds, 2)], ticks: width / 110 },
      y: {
        label: "Arm",
        labelArrow: false,
        domain: [arms.length - 0.5, -0.5],
        ticks: [...arms.keys()].filter((arm) => arm % step === 0),
        tickFormat: (arm) => shorten(arms[arm] ?? "", 7),
        tickSize: 0,
        grid: true,
      },
      marks: [
        Plot.ruleX(pulls, {
          x: "round",
          y1: ({ arm }) => arm - 0.38 * step,
          y2: ({ arm }) => arm + 0.38 * step,
          stroke: colour,
          strokeOpacity: 0.6,
          strokeWidth: 1.3,
        }),
        Plot.dot(marked, { x: "round", y: "arm", symbol: "times", r: 4, strokeWidth: 2 }),
        Plot.tip(marked, Plot.pointer({ x: "round", y: "arm", title: "text", maxRadius: 12 })),
      ],
    }),
  };
}
