import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { type BenchResults, commonSize, SIZES, sizesOf } from '../../bench/results';
import { describeMethod, formatResults, formatSize, notesOn } from '../../bench/table';
import { copyText } from '../state/notices';
import { experiment } from '../state/work';
import { Prose } from '../widgets/prose';
import { ScrollRegion } from '../widgets/scroll-region';
import { Select } from '../widgets/select';
import { Bars } from './bars';
import { Curves } from './curves';
import { useEmphasis } from './emphasis';
import { adapter, type BenchState, bench, cancelBench, hasGpu, settings, startBench } from './state';
import './bench.css';

const LEGEND =
  'A bar is the median sample, and its whisker runs from the slowest to the fastest. Press a name to pick out its curve.';

const sizeOptions = (sizes: readonly number[]): [number, string][] =>
  sizes.map((size) => [size, `${formatSize(size)} elements`]);

export function BenchTab(): JSX.Element {
  useEffect(() => void hasGpu(), []);
  if (!adapter.value) return <div class="bench" />;
  const { absence } = adapter.value;
  if (absence) return <Absence reason={absence} />;
  const results = bench.value?.progress?.results;
  return (
    <div class="bench">
      <Controls />
      {bench.value && <Status {...bench.value} />}
      {results ? <Figures results={results} /> : !bench.value && <Introduction />}
    </div>
  );
}

function Absence({ reason }: { reason: string }): JSX.Element {
  return (
    <div class="bench">
      <div class="empty">
        <h2>The benchmark needs WebGPU</h2>
        <p>{reason} The badge at the top says how to turn it on. Everything else runs on the simulator.</p>
      </div>
    </div>
  );
}

function Introduction(): JSX.Element {
  return (
    <div class="empty">
      <h2>How fast is your kernel on this GPU?</h2>
      <p>
        It is timed beside the lessons' ladder and a plain read, from the input to the final value, and every result is
        verified where the launch has a check. The size grows only while a run stays short.
      </p>
    </div>
  );
}

function Controls(): JSX.Element {
  const isRunning = bench.value?.stage === 'running';
  const { largest, ladder } = settings.value;
  return (
    <div class="bench-controls">
      <button
        type="button"
        class={isRunning ? 'button' : 'button primary'}
        onClick={isRunning ? cancelBench : startBench}
      >
        {isRunning ? 'Cancel' : 'Run benchmark'}
      </button>
      <Select
        label="up to"
        showLabel
        value={largest}
        options={sizeOptions(SIZES)}
        disabled={isRunning}
        onChoose={(size) => (settings.value = { ladder, largest: size })}
      />
      <label class="tick">
        <input
          type="checkbox"
          checked={ladder}
          disabled={isRunning}
          onChange={() => (settings.value = { largest, ladder: !ladder })}
        />
        with the lessons' ladder
      </label>
    </div>
  );
}

function Status({ stage, own, progress, problem }: BenchState): JSX.Element {
  const words = {
    running: 'Running.',
    finished: 'Finished.',
    cancelled: 'Cancelled.',
    failed: `The benchmark stopped. ${problem}`,
  };
  return (
    <div class="bench-status hint">
      <p role="status" class={problem && 'problem'}>
        {words[stage]}
        {own !== experiment.value && ' Your kernel has changed since it was timed.'}
      </p>
      {stage === 'running' && (
        <>
          <progress aria-label="Benchmark" value={progress?.fraction ?? 0} />
          <span class="one-line">{progress?.next}</span>
        </>
      )}
    </div>
  );
}

function Figures({ results }: { results: BenchResults }): JSX.Element {
  const chosen = useSignal<number>();
  const emphasis = useEmphasis();
  const sizes = sizesOf(results);
  const size = sizes.find((each) => each === chosen.value) ?? commonSize(results);
  const { series } = results;
  return (
    <ScrollRegion class="bench-figures" aria-label="Benchmark results">
      {size !== undefined && (
        <>
          <header>
            <h2>Speed at</h2>
            <Select label="Size" value={size} options={sizeOptions(sizes)} onChoose={(next) => (chosen.value = next)} />
            <button type="button" class="button" onClick={() => copyText('Results', formatResults(results, size))}>
              Copy results
            </button>
          </header>
          <p class="hint">{describeMethod(results)}</p>
          <Bars series={series} size={size} emphasis={emphasis} />
        </>
      )}
      {sizes.length > 1 && (
        <>
          <h2>GB/s against size</h2>
          <Curves series={series} sizes={sizes} emphasis={emphasis} />
        </>
      )}
      <ul class="hint" aria-label="Notes">
        {[LEGEND, ...notesOn(results)].map((note) => (
          <li key={note}>
            <Prose text={note} />
          </li>
        ))}
      </ul>
    </ScrollRegion>
  );
}
