/** Everything the lab page knows: the experiment, where it came from, and its runs. */

import { batch, computed, signal } from "@preact/signals";
import { CUSTOM, catalogue, isCustom, knownArms } from "../catalogue";
import type { Metric } from "../charts/curves";
import type { Axis, Experiment, Source } from "../contract";
import { Refused } from "../runtime";
import * as drafts from "../state/drafts";
import { isLink, readLink, withoutOwnLog } from "../state/link";
import { Runner, sameJson } from "../state/runner";
import { sweepJob } from "./sweep-plan";
import { isView, type View } from "./views";

export const NO_FILE: Source = { kind: "file", path: "" };

export class Session {
  readonly experiment;
  readonly axes = signal<Axis[]>([]);
  readonly view = signal<View>("race");
  readonly metric = signal<Metric>("reward");
  /** The label of the policy that the others are compared with. By default, the leader. */
  readonly baseline = signal("");
  /** The policy that Look inside shows. */
  readonly inspected = signal(0);
  readonly ownCode = signal(drafts.loadCode() ?? catalogue.template);
  readonly ownLog = signal<{ source: Source; labels: string[] } | null>(null);
  /** Set while the experiment is one from a link or a file, and not the visitor's draft. */
  readonly visit = signal<drafts.Visit | null>(null);
  /** Never stored: someone else's code needs agreement each time the page opens. */
  readonly agreed = signal(false);
  readonly linkProblem = signal<string | null>(null);
  readonly storageWorks = signal(true);
  readonly race = new Runner<"race">();
  readonly sweep = new Runner<"sweep">();

  readonly raceJob = computed(() => ({ kind: "race" as const, experiment: this.experiment.value }));
  readonly sweepJob = computed(() => sweepJob(this.experiment.value, this.axes.value));
  readonly customIndex = computed(() => this.experiment.value.policies.findIndex(isCustom));
  readonly code = computed(
    () => this.experiment.value.policies[this.customIndex.value]?.code ?? this.ownCode.value,
  );
  readonly needsConsent = computed(() => Boolean(this.visit.value?.borrowed) && !this.agreed.value);
  readonly needsLog = computed(() => {
    const { source } = this.experiment.value;
    return source.kind === "file" && !sameJson(source, this.ownLog.value?.source);
  });
  readonly runnable = computed(() => !this.needsConsent.value && !this.needsLog.value);
  readonly arms = computed(() => {
    const { source } = this.experiment.value;
    return source.kind === "file" ? (this.ownLog.value?.labels ?? []) : knownArms(source).labels;
  });

  constructor(readonly standard: Experiment) {
    this.experiment = signal(standard);
    const visit = drafts.loadVisit();
    const link = isLink(location.hash) ? location.hash : "";
    if (visit?.link === link) this.replace(visit, visit);
    else if (!link) this.openDraft();
    this.openHash(visit?.link === link);
  }

  /** Follows the address. A link whose edited settings were `resumed` after a reload only picks the view. */
  openHash(resumed = false): void {
    const { hash } = location;
    let view: string | undefined = hash.slice(1);
    if (isLink(hash)) {
      try {
        const link = readLink(hash);
        view = link.view ?? "race";
        if (!resumed) this.open(link.experiment, link.axes, hash);
        if (!resumed && link.run) this.run(view === "sweep");
      } catch (error) {
        this.replace({ experiment: this.standard, axes: [] }, { link: hash, borrowed: false });
        this.linkProblem.value = `${(error as Error).message} The lab has opened its default experiment.`;
      }
    }
    if (isView(view)) this.view.value = view;
  }

  /** Opens an experiment from a link or a file, leaving the visitor's draft as it is. */
  open(experiment: Experiment, axes: Axis[] = [], link = ""): void {
    this.replace({ experiment, axes }, { link, borrowed: experiment.policies.some(isCustom) });
    this.save();
  }

  openDraft = (): void => {
    const draft = drafts.loadSettings() ?? { experiment: this.standard, axes: [] };
    this.replace(draft, null);
    this.writeCode(this.ownCode.value);
    drafts.saveVisit(draft, null);
  };

  keepAsDraft = (): void => {
    const code = this.code.value;
    this.setVisit(null);
    this.setCode(code);
    this.save();
  };

  /** The visitor's code stays in the editor. */
  reset = (): void => {
    const visit = this.visit.value;
    this.replace({ experiment: this.standard, axes: [] }, visit && { ...visit, borrowed: false });
    this.save();
  };

  edit(change: Partial<Experiment>): void {
    batch(() => {
      this.experiment.value = { ...this.experiment.value, ...change };
      const visit = this.visit.value;
      if (visit?.borrowed && this.customIndex.value < 0) this.visit.value = { ...visit, borrowed: false };
    });
    this.save();
  }

  setAxes(axes: Axis[]): void {
    this.axes.value = axes;
    this.save();
  }

  /** Another log supports another horizon, and the labels of the visitor's log leave with it. */
  setSource(source: Source): void {
    const before = this.experiment.value;
    if (source.kind === before.source.kind && source.kind !== "builtin") {
      this.edit({ source });
      return;
    }
    const usual = source.kind === "means" || sameJson(source, this.standard.source);
    this.edit({
      ...withoutOwnLog(before),
      source,
      rounds: usual ? this.standard.rounds : undefined,
      order: undefined,
    });
  }

  /** Null: a file is being read or needs a choice, and until then nothing may run on other data. */
  takeOwnLog = (source: Source | null, labels: string[]): void => {
    // A saved experiment that waits for its file keeps that file's name and options.
    const waiting = this.needsLog.value;
    batch(() => {
      this.race.clear();
      this.sweep.clear();
      this.ownLog.value = source && { source, labels };
      if (source || !waiting) this.setSource(source ?? NO_FILE);
    });
  };

  /** Half-written code must not run by itself, so this ends any run. */
  setCode(code: string): void {
    this.stop();
    if (!this.visit.value?.borrowed) {
      this.ownCode.value = code;
      this.storageWorks.value = drafts.saveCode(code);
    }
    if (this.writeCode(code)) this.save();
  }

  enterOwnPolicy(): void {
    if (this.customIndex.value >= 0) return;
    this.edit({ policies: [...this.experiment.value.policies, { name: CUSTOM, code: this.ownCode.value }] });
  }

  run(sweeping: boolean): void {
    if (!this.runnable.value) return;
    void (sweeping ? this.sweep.start(this.sweepJob.value) : this.race.start(this.raceJob.value));
  }

  stop = (): void => {
    this.race.stop();
    this.sweep.stop();
  };

  /** Why the race was refused, if the fault is at or under `path` in the present settings. */
  errorAt(path: string): string | null {
    const error = this.race.error.value;
    if (!(error instanceof Refused) || this.race.isStale(this.raceJob.value)) return null;
    return `${error.refusal.field}.`.startsWith(`${path}.`) ? error.message : null;
  }

  private writeCode(code: string): boolean {
    const { policies } = this.experiment.value;
    const index = this.customIndex.value;
    if (index >= 0)
      this.experiment.value = {
        ...this.experiment.value,
        policies: policies.with(index, { ...policies[index], name: CUSTOM, code }),
      };
    return index >= 0;
  }

  private replace({ experiment, axes }: drafts.Settings, visit: drafts.Visit | null): void {
    batch(() => {
      this.race.clear();
      this.sweep.clear();
      this.agreed.value = false;
      this.linkProblem.value = null;
      this.inspected.value = 0;
      this.experiment.value = experiment;
      this.axes.value = axes;
      this.setVisit(visit);
    });
  }

  private setVisit(visit: drafts.Visit | null): void {
    this.visit.value = visit;
    // Otherwise a reload would open the link again.
    if (!visit?.link && isLink(location.hash)) history.replaceState(null, "", "#");
  }

  private save(): void {
    const settings = { experiment: this.experiment.value, axes: this.axes.value };
    drafts.saveVisit(settings, this.visit.value);
    if (!this.visit.value) this.storageWorks.value = drafts.saveSettings(settings);
  }
}
