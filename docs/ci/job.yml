apiVersion: batch/v1
kind: Job
metadata: {name: rehearse}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: rehearse
          image: your-image-with-rehearse-and-scenarios
          command: [sh, -c]
          args:
            - |
              n=$(( JOB_COMPLETION_INDEX + 1 ))
              rehearse test scenarios --strict --shard $n/4 --junit out/junit-$n.xml --html out/report-$n.html
          workingDir: /project
          volumeMounts: [{name: out, mountPath: /project/out}]
      volumes:
        - {name: out, persistentVolumeClaim: {claimName: rehearse-reports}}
