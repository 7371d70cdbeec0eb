#!/bin/sh
#$ -N align -cwd -j y -o align.log
#$ -l m_mem_free=64M,h_rt=0:10:00
# Stands in for an aligner. One sample in a hundred, from the seventh on, needs 100M.
memory=1M
[ $((SGE_TASK_ID % 100)) != 7 ] || memory=100M
dd if=/dev/zero of=/dev/null bs="$memory" count=1 status=none && echo "$SGE_TASK_ID" >>aligned
