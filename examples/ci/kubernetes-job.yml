# UNTESTED ON A CLUSTER. An Indexed Job of eight shards over a shared volume that holds cases/, reference/ and class/.
# When it has completed, merge on that volume with: ojgrade report shards/*.json --csv grades.csv
apiVersion: batch/v1
kind: Job
metadata:
  name: ojgrade
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimitPerIndex: 2
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: shard
          image: your-image-with-ojgrade-and-the-compilers
          workingDir: /data
          command: [sh, -c]
          # Status 1 is a finished shard with work to review. Only status 2 is worth another try.
          args:
            - >-
              shard=$((JOB_COMPLETION_INDEX + 1));
              ojgrade grade class --shard "$shard/8" --json "shards/$shard.json" || test $? = 1
          env:
            - { name: OJGRADE_CACHE_DIR, value: /data/.cache }
          resources:
            requests: { cpu: "2", memory: 4Gi }
            limits: { cpu: "2", memory: 4Gi }
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: ojgrade-data }
