/**
 * What survives a reload. The visitor's own settings and code are kept for good. Whatever came from a
 * link or a file is kept apart, for this tab only, so that it can overwrite neither.
 */

import * as v from "valibot";
import type { Axis, Experiment } from "../contract";
import { withoutOwnLog } from "./link";
import { axesSchema, experimentSchema, FORMAT, parse } from "./schema";
import { load, store } from "./storage";

export interface Settings {
  experiment: Experiment;
  axes: Axis[];
}

export interface Visit {
  /** The fragment it was opened at; empty for a file. */
  link: string;
  /** Whether the experiment's code is someone else's. */
  borrowed: boolean;
}

const version = v.literal(FORMAT);
const settingsSchema = v.object({ version, experiment: experimentSchema, axes: axesSchema });
const visitSchema = v.object({ ...settingsSchema.entries, link: v.string(), borrowed: v.boolean() });
const codeSchema = v.object({ version, code: v.string() });

const record = ({ experiment, axes }: Settings) => ({
  version: FORMAT,
  experiment: withoutOwnLog(experiment),
  axes,
});

export const loadSettings = (): Settings | null => parse(settingsSchema, load("localStorage", "settings"));
export const saveSettings = (settings: Settings): boolean =>
  store("localStorage", "settings", record(settings));

export const loadCode = (): string | undefined => parse(codeSchema, load("localStorage", "code"))?.code;
export const saveCode = (code: string): boolean => store("localStorage", "code", { version: FORMAT, code });

export const loadVisit = (): (Settings & Visit) | null => parse(visitSchema, load("sessionStorage", "visit"));
export const saveVisit = (settings: Settings, visit: Visit | null): boolean =>
  store(
    "sessionStorage",
    "visit",
    visit && { ...record(settings), link: visit.link, borrowed: visit.borrowed },
  );
