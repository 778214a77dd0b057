import { findChromium, findFirefox, installChromium } from './browser.js';
import { canInstallFromDebian, installFromDebian } from './debian.js';

if (!findChromium()) installChromium();
if (!findFirefox() && canInstallFromDebian()) installFromDebian('firefox-esr');
