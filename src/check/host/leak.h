/* Memory and texture objects that the program has lost by the time it ends. */
#pragma once

void report_leaks(void);
