import { useMemo, useState } from "preact/hooks";
import { describe } from "../catalogue";
import { Figure } from "../charts/figure";
import { type SweepMetric, sweepCurves, sweepHeatmap } from "../charts/sweep";
import { Fold } from "../components/fold";
import { Warnings } from "../components/notice";
import { Cells, Head, Table } from "../components/table";
import type { Experiment, SweepResult } from "../contract";
import { count, decimal, meanName, reward } from "../format";
import { Choice, SelectField } from "../forms/fields";

const METRICS = [
  { value: "reward", label: "Mean reward" },
  { value: "regret", label: "Regret" },
] as const;

const SHAPES = [
  { value: "curves", label: "Curves" },
  { value: "heatmap", label: "Heatmap" },
] as const;

function Numbers({ sweep, hasRegret }: { sweep: SweepResult; hasRegret: boolean }) {
  const headings = [
    ...sweep.axes.map((axis) => axis.label),
    meanName(sweep),
    ...(hasRegret ? ["Regret"] : []),
  ];
  return (
    <Fold summary="The numbers">
      <Table label="Sweep results">
        <Head first="Policy" rest={headings} />
        <tbody>
          {sweep.policies.flatMap(({ index, label, name }) =>
            sweep.cells
              .filter((cell) => cell.index === index)
              .map(({ at, mean_reward, regret, status }) => (
                <tr key={`${index} ${at}`} data-policy={name} data-at={at.join()} data-mean={mean_reward}>
                  <th scope="row">
                    {label}{" "}
                    {status !== "complete" && <small class="bl-badge">{status.replace("-", " ")}</small>}
                  </th>
                  <Cells
                    values={[
                      ...at.map(decimal),
                      reward(mean_reward, sweep.binary),
                      ...(hasRegret ? [count(regret)] : []),
                    ]}
                  />
                </tr>
              )),
          )}
        </tbody>
      </Table>
    </Fold>
  );
}

interface Props {
  experiment: Experiment;
  sweep: SweepResult;
  metric?: SweepMetric;
}

export function SweepView({ experiment, sweep, metric: initial = "reward" }: Props) {
  const [wanted, setMetric] = useState(initial);
  const [shape, setShape] = useState<"curves" | "heatmap">("curves");
  const [index, setIndex] = useState(0);
  const hasRegret = sweep.cells.some((cell) => cell.regret !== null);
  const metric = hasRegret ? wanted : "reward";
  const twoAxes = sweep.axes.length > 1;
  const chart = useMemo(
    () =>
      twoAxes || shape === "heatmap"
        ? sweepHeatmap(sweep, metric, index)
        : sweepCurves(experiment, sweep, metric),
    [experiment, sweep, metric, shape, index, twoAxes],
  );
  const policies = sweep.policies.map((policy) => ({ value: String(policy.index), label: policy.label }));
  return (
    <>
      <Figure chart={chart} source={describe(experiment, sweep.axes)}>
        <div class="bl-row bl-inline">
          {twoAxes ? (
            <SelectField
              label="Heatmap of"
              value={String(index)}
              options={policies}
              onChange={(value) => setIndex(Number(value))}
            />
          ) : (
            <Choice label="Draw as" value={shape} options={SHAPES} onChange={setShape} />
          )}
          {hasRegret && <Choice label="Measure" value={metric} options={METRICS} onChange={setMetric} />}
        </div>
      </Figure>
      <Warnings items={sweep.warnings} />
      <Numbers sweep={sweep} hasRegret={hasRegret} />
    </>
  );
}
