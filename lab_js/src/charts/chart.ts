/** A chart is described once, then drawn on the page or into a file. */

import * as Plot from "@observablehq/plot";
import type { Pen } from "../catalogue";

export interface Series extends Pen {
  label: string;
}

export interface Chart {
  title: string;
  /** How to read it. */
  note: string;
  legend: Series[];
  options: (width: number) => Plot.PlotOptions;
}

export const FONT_SIZE = 12;
/** Roughly, in pixels: enough to decide where a label must be cut. */
export const CHARACTER_WIDTH = 6.6;

export function draw(chart: Chart, width: number): SVGSVGElement {
  const svg = Plot.plot({
    width,
    style: { fontSize: `${FONT_SIZE}px` },
    ...chart.options(width),
  }) as SVGSVGElement;
  // Plot names its groups with aria-label, which ARIA forbids on an element with no role.
  for (const group of svg.querySelectorAll("[aria-label]")) {
    group.setAttribute("data-mark", group.getAttribute("aria-label") ?? "");
    group.removeAttribute("aria-label");
  }
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", `${chart.title}. ${chart.note}`);
  return svg;
}

/** Tick labels for an axis of rewards. */
export const rewardTicks = (binary: boolean): string => (binary ? "~%" : ",~g");
