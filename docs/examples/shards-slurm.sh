#!/bin/sh
# 32 shards as a Slurm array. Each task has a database of its own, because SQLite's locks are
# unreliable on network file systems. It has been run on one node of Slurm 22.05.
shards=$(mktemp -d "$PWD/shards.XXXXXX")
array=$(sbatch --parsable --array=1-32 --cpus-per-task=4 --wrap \
    "rigproof run --jobs 4 --shard \$SLURM_ARRAY_TASK_ID/32 --db $shards/\$SLURM_ARRAY_TASK_ID/r.db")
sbatch --dependency="afterany:${array%%;*}" --wrap "rigproof merge reports/rigproof.db $shards/*/r.db"
