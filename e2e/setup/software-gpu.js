import { delimiter, dirname } from 'node:path';
import { findSwiftShader } from './browser.js';

/** Vitest's global set-up. Set VK_ICD_FILENAMES to test on another Vulkan driver. */
export function setup() {
  const driver = findSwiftShader();
  if (!driver || process.env.VK_ICD_FILENAMES) return;
  process.env.VK_ICD_FILENAMES = driver;
  // The system may have no Vulkan loader, and Chromium keeps one beside its driver.
  process.env.LD_LIBRARY_PATH = [process.env.LD_LIBRARY_PATH ?? [], dirname(driver)].flat().join(delimiter);
}
