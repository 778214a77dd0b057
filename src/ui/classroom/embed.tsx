import type { JSX } from 'preact';
import { Comparison } from '../compare/comparison';
import { Badge } from '../header/badge';
import { VariantSwitch } from '../lessons/variant-switch';
import { useAddress } from '../state/use-address';
import { experiment, rival } from '../state/work';
import { Stepper } from '../stepping/stepper';
import { Slide } from './slide';
import { whereabouts } from './whereabouts';
import './slide.css';
import './embed.css';

/** The page for a frame in someone's notes: it reads and steps, and leads to the full page for the rest. */
export function Embed(): JSX.Element {
  const { address } = useAddress();
  return (
    <div class="embed">
      <div class="embed-heading">
        <h1 class="one-line">{experiment.value.title ?? 'Stridewise'}</h1>
        <span class="hint">{whereabouts().join(' · ')}</span>
        <VariantSwitch />
        <Badge />
        <a href={address} target="_blank" rel="noopener">
          Edit in Stridewise
        </a>
      </div>
      {rival.value ? <Comparison /> : <Slide />}
      <Stepper />
    </div>
  );
}
