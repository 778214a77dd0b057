import { canInstallFromDebian, installFromDebian } from './debian.js';
import { hasPocl, OPENCL_PACKAGES } from './opencl.js';

if (!hasPocl() && canInstallFromDebian()) installFromDebian(...OPENCL_PACKAGES);
if (!hasPocl()) console.warn(`Exported OpenCL hosts will not be tested. They need ${OPENCL_PACKAGES.join(', ')}.`);
