"""Containers, clusters, clouds and databases."""

from gatepost.known.password_options import JOINED, SPACED
from gatepost.known.programs import effects
from gatepost.known.programs.entry import ANY, CONTAINERS, DATABASE, Does, Entry

_CONTAINERS = """
    ps images logs inspect version info build top stats port diff history events image/ls image/inspect image/build
    container/ls container/inspect container/logs network/ls network/inspect volume/ls volume/inspect buildx/build
    buildx/ls context/ls system/df compose/ps compose/logs compose/build compose/config compose/up compose/down
    compose/ls compose/stop compose/start compose/restart compose/version compose/run compose/exec compose/pull
    compose/images compose/top compose/port image/history image/list container/list manifest/inspect context/show
"""
NAMESPACE_OPTIONS = "--pid --ipc --uts --userns --cgroupns"
_CONTAINER_OPTIONS = f"""
    {NAMESPACE_OPTIONS} -v --volume --mount --cap-add --device --security-opt --env-file -e --env --secret -H --host
    -o --output
"""
# Without these, `compose config` prints the values that it takes from `.env`.
_CONFIG_WITHOUT_VALUES = "-q --quiet --services --volumes --profiles --images --networks --hash --no-interpolate"
_REMOVES = "rm|rb|remove|remove-*|del"
_RESETS = "reset|reset-*|force-reset|clear|prune|clean"
_DEPLOYS = Does(effects.CHANGES_INFRASTRUCTURE, "deploy|publish|remove|destroy|up")
_TERRAFORM = """
    plan validate fmt init show version providers graph test get state/list workspace/list workspace/show
"""
_COMPOSE_LEADING = "-f --file -p --project-name --profile --env-file --context"
_CLUSTER_LEADING = "-n --namespace --context --kube-context --kubeconfig -o --output"
_CLOUD_LEADING = "--profile --region --output --project --query --endpoint-url"

ENTRIES = [
    Entry(
        "prisma",
        everyday="generate validate format studio migrate/status|dev|diff",
        does=[
            Does(effects.DESTROYS_DATA, "migrate reset"),
            Does(effects.CHANGES_INFRASTRUCTURE, "migrate deploy", "db push"),
        ],
        in_node_modules=True,
        plain_in_prose=True,
    ),
    Entry(
        "docker podman nerdctl",
        family=CONTAINERS,
        leading=_COMPOSE_LEADING,
        valued=_CONTAINER_OPTIONS,
        aliases={"remove": "rm"},
        everyday=_CONTAINERS,
        enters="exec run",
        does=[
            Does(effects.PRINTS_CREDENTIAL, "compose config|convert", unless=_CONFIG_WITHOUT_VALUES),
            Does(
                effects.DESTROYS_DATA,
                "rm -f|--force|-v|--volumes",
                "rmi -f|--force",
                "network|buildx prune",
                "stack|service|secret rm",
                "compose rm -v|--volumes",
                "system reset",
            ),
            Does(effects.DESTROYS_DATA, "system|volume|image|container|builder prune|rm", "compose down -v|--volumes"),
            Does(effects.CHANGES_INFRASTRUCTURE, "kill", "container kill", "swarm leave", "node rm|demote"),
            Does(effects.PUBLISHES, "push", "image|compose|manifest push", "build|buildx --push"),
        ],
        plain_in_prose=True,
    ),
    Entry(
        "docker-compose",
        family=CONTAINERS,
        leading=_COMPOSE_LEADING,
        valued=_CONTAINER_OPTIONS,
        everyday="ps logs build config up down ls stop start restart version run exec pull",
        enters="exec run",
        does=[
            Does(effects.PRINTS_CREDENTIAL, "config|convert", unless=_CONFIG_WITHOUT_VALUES),
            Does(effects.DESTROYS_DATA, "down|rm -v|--volumes"),
        ],
        plain_in_prose=True,
    ),
    Entry(
        "terraform tofu terragrunt",
        everyday=_TERRAFORM,
        does=[
            Does(
                effects.CHANGES_INFRASTRUCTURE,
                "apply|destroy|import|taint|force-unlock|run-all",
                "state rm|mv|push",
                dry_run="terraform plan",
            ),
            Does(
                effects.PRINTS_CREDENTIAL, "state pull", "output -json", "output *password*|*secret*|*token*|*_key -raw"
            ),
        ],
        plain_in_prose=True,
    ),
    Entry(
        "kubectl oc",
        leading=_CLUSTER_LEADING,
        everyday="""
            get describe logs top explain version diff api-resources cluster-info kustomize config/current-context
            config/get-contexts wait events api-versions rollout/status rollout/history auth/can-i
        """,
        does=[
            Does(
                effects.PRINTS_CREDENTIAL,
                "get secret|secrets|secret/*|secrets/*|secret,*|*,secret*",
                "config view --raw|--flatten",
                "create token",
                "whoami -t|--show-token",
            ),
            Does(
                effects.CHANGES_INFRASTRUCTURE,
                "drain|cordon|taint|label|annotate|run|expose",
                "apply|create|delete|patch|replace|scale|set|edit",
                dry_run="kubectl --dry-run=server",
            ),
            Does(effects.CHANGES_INFRASTRUCTURE, "rollout restart|undo|pause|resume", "exec|cp|debug"),
        ],
        enters="exec run debug",
        prints_setup="completion",
        may_print_credential="secret secrets --raw",
        plain_in_prose=True,
    ),
    Entry(
        "helm",
        leading=_CLUSTER_LEADING,
        aliases={"un": "uninstall", "del": "uninstall"},
        everyday="lint template list ls status history show version search dependency diff package repo/list",
        does=[
            Does(effects.PUBLISHES, "push"),
            Does(effects.CHANGES_INFRASTRUCTURE, "install|upgrade|uninstall|delete|rollback", dry_run="helm --dry-run"),
        ],
        plain_in_prose=True,
    ),
    Entry(
        "pulumi",
        aliases={"down": "destroy", "dn": "destroy"},
        everyday="preview version",
        does=[
            Does(effects.CHANGES_INFRASTRUCTURE, "up|update|destroy|import", dry_run="pulumi preview"),
            Does(effects.PRINTS_CREDENTIAL, "--show-secrets"),
        ],
        destroys="rm",
        plain_in_prose=True,
    ),
    Entry(
        "cdk",
        everyday="synth diff ls list",
        in_node_modules=True,
        does=[Does(effects.CHANGES_INFRASTRUCTURE, "deploy|destroy|bootstrap", dry_run="cdk diff")],
    ),
    Entry(
        "ansible-playbook",
        everyday_with="--syntax-check --list-tasks",
        does=[
            Does(
                effects.CHANGES_INFRASTRUCTURE,
                unless="--check --syntax-check --list-tasks",
                dry_run="ansible-playbook --check",
            )
        ],
    ),
    Entry(
        "aws",
        leading=_CLOUD_LEADING,
        everyday="s3/ls sts/get-caller-identity logs/tail",
        tells_version=True,
        does=[
            Does(
                effects.PRINTS_CREDENTIAL,
                "configure get|export-credentials",
                "sts get-session-token|assume-role*|get-federation-token",
                "secretsmanager get-secret-value|batch-get-secret-value",
                "ssm get-parameter* --with-decryption",
                "ecr|codeartifact get-login*|get-authorization-token",
                "iam create-access-key",
                "eks get-token",
                "sso get-role-credentials",
                "rds generate-db-auth-token",
                "kms decrypt",
            ),
            Does(effects.DESTROYS_REMOTE_WORK, "s3 rm|rb", dry_run="aws s3 rm --dryrun"),
            Does(
                effects.CHANGES_INFRASTRUCTURE,
                "* create*|delete*|put*|update*|terminate*|run-*|start*|stop*|modify*|deploy|attach*|invoke",
                "* detach*|change-*|deactivate-*|disable-*|revoke-*|reboot-*|release-*|cancel-*|disassociate-*",
            ),
            Does(effects.CHANGES_INFRASTRUCTURE, "s3 cp|mv|sync|mb", dry_run="aws s3 --dryrun"),
        ],
        destroys="deregister-*|remove-*|unsubscribe|schedule-key-deletion",
        may_print_credential="configure",
        downloads=True,
        fenced=True,
        own_text="configure help",
        plain_in_prose=True,
    ),
    Entry(
        "gcloud",
        leading=_CLOUD_LEADING,
        tells_version=True,
        does=[
            Does(
                effects.PRINTS_CREDENTIAL,
                "auth print-*",
                "auth application-default print-*",
                "secrets versions access",
                "config config-helper",
                "auth docker-helper",
                "iam service-accounts keys create",
            ),
            Does(effects.CHANGES_INFRASTRUCTURE, "* create|delete|deploy|update|up", "* * create|delete|deploy|update"),
        ],
        destroys=f"{_REMOVES}|undeploy|delete-unmatched-destination-objects",
        may_print_credential="secrets",
        plain_in_prose=True,
    ),
    Entry(
        "az",
        leading=_CLOUD_LEADING,
        tells_version=True,
        does=[
            Does(
                effects.PRINTS_CREDENTIAL,
                "account get-access-token",
                "keyvault secret show|download",
                "* * keys list",
                "* keys|credential list|show",
                "* * show-connection-string",
                "acr login --expose-token",
                "ad sp create-for-rbac",
            ),
            Does(effects.CHANGES_INFRASTRUCTURE, "* create|delete|deploy|update|up", "* * create|delete|deploy|update"),
        ],
        destroys=f"{_REMOVES}|untag",
        may_print_credential="secret",
        plain_in_prose=True,
    ),
    Entry("psql sqlite3", family=DATABASE, tells_version=True, plain_in_prose=True),
    Entry("mysql", family=DATABASE, passwords={"-p": JOINED}, plain_in_prose=True),
    Entry("mariadb mysqlsh", family=DATABASE, passwords={"-p": JOINED}),
    Entry("mysqldump mysqladmin mysqlimport mysqlcheck mariadb-dump mariadb-admin", passwords={"-p": JOINED}),
    Entry("mongosh", family=DATABASE, passwords={"-p": SPACED}, plain_in_prose=True),
    Entry("mongo cqlsh cypher-shell", family=DATABASE, passwords={"-p": SPACED}),
    Entry("mongodump mongoexport", passwords={"-p": SPACED}),
    Entry("mongorestore mongoimport", does=[Does(effects.DESTROYS_DATA, "--drop")], passwords={"-p": SPACED}),
    Entry("sqlcmd", family=DATABASE, passwords={"-P": SPACED}),
    Entry("bcp ipmitool mosquitto_pub mosquitto_sub", passwords={"-P": SPACED}),
    Entry("ldapsearch ldapadd ldapmodify ldapwhoami", passwords={"-w": SPACED}),
    Entry("ldapdelete", does=[Does(effects.DESTROYS_DATA)], passwords={"-w": SPACED}),
    Entry(
        """
            duckdb sqlplus clickhouse clickhouse-client cockroach pgcli mycli
            litecli usql snowsql trino
        """,
        family=DATABASE,
    ),
    Entry(
        "bq influx turso pscale supabase neonctl",
        family=DATABASE,
        everyday="gen/types migration/new|list",
        destroys=f"{_REMOVES}|reset|replace",
    ),
    Entry("pg_restore", does=[Does(effects.DESTROYS_DATA, "-c|--clean")]),
    Entry("manage.py artisan console", family=DATABASE, destroys="flush|reset-db|fresh|reset|refresh"),
    Entry("jenkins-cli.jar", destroys="clear-queue"),
    Entry("minikube", everyday="status version", prints_setup="docker-env completion"),
    Entry("pg_isready", everyday=ANY),
    Entry("flyway liquibase dbmate goose sqlx diesel sequelize knex typeorm", destroys="clean|reset|dropall|drop-all"),
    Entry(
        """
            gsutil s3cmd s5cmd mc mcli azcopy b2 doctl hcloud linode-cli scw oci ibmcloud openstack eksctl etcdctl
            consul nomad nats rpk pulsar-admin rabbitmqctl rabbitmqadmin kafka-topics kafka-topics.sh kafka-acls
            kafka-acls.sh kafka-configs kafka-configs.sh kafka-consumer-groups kafka-consumer-groups.sh ceph rbd rados
            hdfs hadoop virsh vagrant multipass incus lxc velero argocd flux stripe algolia splunk gitlab-runner
            circleci
        """,
        destroys=f"{_REMOVES}|{_RESETS}|forget-*|undefine|unregister|terminate|uninstall|unset|detach|roll|revoke",
    ),
    Entry("deck", does=[Does(effects.CHANGES_INFRASTRUCTURE, "sync|apply", "gateway sync|apply")], destroys=_RESETS),
    Entry("fastly", does=[Does(effects.CHANGES_INFRASTRUCTURE, "compute deploy|publish")], destroys="*activate"),
    Entry("gitlab-rake gitlab-backup gitlab-ctl", destroys="restore|setup|cleanse|uninstall"),
    Entry("kafka-delete-records kafka-delete-records.sh dropuser", does=[Does(effects.DESTROYS_DATA)]),
    Entry("restic borg kopia", destroys="forget|prune|compact|recreate|remove|remove-all|break-lock"),
    Entry(
        "rclone",
        does=[Does(effects.PRINTS_CREDENTIAL, "config show|dump")],
        destroys="sync|bisync|move|moveto|deletefile|rmdir|rmdirs|cleanup|dedupe",
    ),
    Entry(
        "heroku",
        does=[Does(effects.PRINTS_CREDENTIAL, "auth:token|config|config:get|*:credentials*")],
        destroys="reset",
        plain_in_prose=True,
    ),
    Entry("dropdb", does=[Does(effects.DESTROYS_DATA)]),
    Entry(
        "redis-cli valkey-cli",
        family=DATABASE,
        destroys="flushdb|del|unlink|shutdown",
        passwords={"-a": SPACED, "--pass": SPACED},
        plain_in_prose=True,
    ),
    Entry("oras", does=[Does(effects.PUBLISHES, "push")]),
    Entry("cdktf", does=[Does(effects.CHANGES_INFRASTRUCTURE, "deploy|destroy|bootstrap", dry_run="cdk diff")]),
    Entry(
        "ansible",
        does=[
            Does(
                effects.CHANGES_INFRASTRUCTURE,
                unless="--check --syntax-check --list-tasks",
                dry_run="ansible-playbook --check",
            )
        ],
    ),
    Entry(
        "serverless sls sam flyctl firebase kamal eb railway",
        does=[_DEPLOYS, Does(effects.PRINTS_CREDENTIAL, "auth token", "variables", "login:ci", "*:secrets:access")],
        destroys=_REMOVES,
    ),
    Entry(
        "fly netlify wrangler",
        family=DATABASE,
        everyday="status types build whoami",
        does=[_DEPLOYS, Does(effects.PRINTS_CREDENTIAL, "auth token", "tokens create", "env:get|env:list")],
        destroys=f"{_REMOVES}|rollback",
        plain_in_prose=True,
    ),
    Entry(
        "vercel",
        everyday="ls list inspect whoami build logs project|env|domains|teams/ls|list",
        does=[Does(effects.CHANGES_INFRASTRUCTURE, "deploy|publish|remove|destroy|up", "--prod")],
        destroys=_REMOVES,
        plain_in_prose=True,
    ),
]
