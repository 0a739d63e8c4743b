import { groups } from "d3";
import { areCrowded, arePlainSamples, type Column, type Recording } from "./recordings.ts";

interface HeadingProps {
  recordings: Recording[];
  columns: Column[];
  index: number;
  onChange(recording: Recording, sample: number): void;
}

const listColumns = (columns: Column[], recording: Recording) =>
  columns.filter((shown) => shown.recording === recording);

function RecordingSlider({ recordings, columns, index, onChange }: HeadingProps) {
  const { recording, sample } = columns[index];
  const stops = recordings.filter((one) => one === recording || !columns.some((shown) => shown.recording === one));
  return (
    <span className="lane-heat long">
      <input
        type="range"
        aria-label={`Recording in column ${index + 1}`}
        aria-valuetext={recording.name}
        title="Slides through this prompt’s other recordings"
        max={stops.length - 1}
        value={stops.indexOf(recording)}
        onChange={({ target }) => onChange(stops[target.valueAsNumber], sample)}
      />
      <span className="steady">{recording.name}</span>
    </span>
  );
}

function RecordingSelect({ recordings, columns, index, onChange }: HeadingProps) {
  const { recording, sample } = columns[index];
  return (
    <select
      aria-label={`Recording in column ${index + 1}`}
      value={recordings.indexOf(recording)}
      onChange={({ target }) => onChange(recordings[Number(target.value)], sample)}
    >
      {groups(recordings, ({ group }) => group).map(([group, own]) => (
        <optgroup key={group} label={group}>
          {own.map((one) => (
            <option
              key={one.id}
              value={recordings.indexOf(one)}
              disabled={one !== recording && listColumns(columns, one).length >= one.samples.length}
            >
              {one.condition || one.name.includes(one.id) ? one.name : one.id}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

function SampleChoice({ columns, index, onChange }: HeadingProps) {
  const { recording, sample } = columns[index];
  if (recording.samples.length === 1) return null;
  const shown = listColumns(columns, recording).map((column) => column.sample);
  if (shown.length === recording.samples.length) return <small>sample {sample + 1}</small>;
  return (
    <select
      className="sample"
      aria-label={`Sample in column ${index + 1}`}
      value={sample}
      onChange={({ target }) => onChange(recording, Number(target.value))}
    >
      {recording.samples.map((one) => (
        <option key={one.sample} value={one.sample} disabled={one.sample !== sample && shown.includes(one.sample)}>
          Sample {one.sample + 1}
        </option>
      ))}
    </select>
  );
}

/** What a column shows, and where there are more than fit, the ways to another condition and another sample. */
export function ColumnHeading(props: HeadingProps) {
  const { recordings, columns, index } = props;
  const { name } = columns[index].recording;
  const Chooser = arePlainSamples(recordings) ? RecordingSlider : RecordingSelect;
  const chooser = areCrowded(recordings) && <Chooser {...props} />;
  const isShort = (one: Recording) => one.samples.length === 1 && one.name === `T = ${one.temperature}`;
  if (recordings.every(isShort)) return chooser || name;
  return (
    <span className="recording">
      {chooser || <span title={name}>{name}</span>}
      <SampleChoice {...props} />
    </span>
  );
}
