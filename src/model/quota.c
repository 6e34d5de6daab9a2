/*
 * quota.c
 *		Counts each role's calls across all connections.
 *
 * A count in a table would be undone by a rollback and could not be kept on a standby, and shared
 * memory needs preloading. So each role has a small file in the folder that PostgreSQL keeps for
 * extensions' statistics, which backups leave out.
 */
#include "postgres.h"

#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "pgstat.h"
#include "storage/fd.h"

#include "model/provider.h"
#include "model/quota.h"
#include "model/settings.h"

typedef struct Tally
{
	int64 hour;
	int64 calls;
} Tally;

/* Closing the file releases the lock. */
static bool
count_call(int file, Tally *tally)
{
	int64 hour = time(NULL) / SECS_PER_HOUR;

	while (flock(file, LOCK_EX) != 0)
	{
		if (errno != EINTR)
			return false;
	}
	if (pread(file, tally, sizeof(Tally), 0) != sizeof(Tally) || tally->hour != hour)
		*tally = (Tally){.hour = hour};
	if (tally->calls++ >= model_settings.calls_per_hour)
		return true;
	return pwrite(file, tally, sizeof(Tally), 0) == sizeof(Tally);
}

void
quota_spend(Oid role)
{
	Tally tally;
	int file;

	if (model_settings.calls_per_hour == 0)
		return;
	file = OpenTransientFile(psprintf(PG_STAT_TMP_DIR "/metric_agent_calls_%u", role),
							 O_RDWR | O_CREAT | PG_BINARY);
	if (file < 0 || !count_call(file, &tally))
		model_unavailable(psprintf("its calls cannot be counted: %m"),
						  "The server must be able to write to " PG_STAT_TMP_DIR ".");
	CloseTransientFile(file);
	if (tally.calls > model_settings.calls_per_hour)
		model_unavailable(
			psprintf("this role has made its %d calls for this hour",
					 model_settings.calls_per_hour),
			"Ask again in the next hour, or have metric_agent.model_calls_per_hour raised.");
}
