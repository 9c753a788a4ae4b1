#include "os/activity.h"

#include "os/windows/wide.h"

/* Windows tells the state of threads only for the whole machine, which is too slow to ask so often.
 * So a job that has had some processor time is taken to want more, and none is known to be halted.
 */
Activity activity_of(const Child *child, double earlier_cpu_s)
{
    const double tick_s = 1e-7;
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION used = {0};
    QueryInformationJobObject(child->job, JobObjectBasicAccountingInformation, &used, sizeof used,
                              NULL);
    double cpu_s = tick_s * (double)(used.TotalUserTime.QuadPart + used.TotalKernelTime.QuadPart);
    return (Activity){.runnable = cpu_s > earlier_cpu_s, .cpu_s = cpu_s};
}
