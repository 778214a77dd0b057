#pragma once
typedef struct { char from; long to; } Range;
