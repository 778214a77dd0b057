import { findChromium, installChromium } from './browser.js';

if (!findChromium()) installChromium();
