"""Names by which a caller knows, without loading entries, that it needs some. `make docs` writes this file."""

FORGES = ("gh", "glab")
SERVICES = """
    algolia ansible ansible-playbook argocd artisan aws az azcopy b2 bcp borg bq cdk cdktf ceph circleci clickhouse
    clickhouse-client cockroach console consul cqlsh cypher-shell dbmate deck diesel docker docker-compose doctl dropdb
    dropuser duckdb eb eksctl etcdctl fastly firebase flux fly flyctl flyway gcloud gitlab-backup gitlab-ctl gitlab-rake
    gitlab-runner goose gsutil hadoop hcloud hdfs helm heroku ibmcloud incus influx ipmitool jenkins-cli.jar kafka-acls
    kafka-acls.sh kafka-configs kafka-configs.sh kafka-consumer-groups kafka-consumer-groups.sh kafka-delete-records
    kafka-delete-records.sh kafka-topics kafka-topics.sh kamal knex kopia kubectl ldapadd ldapdelete ldapmodify
    ldapsearch ldapwhoami linode-cli liquibase litecli lxc manage.py mariadb mariadb-admin mariadb-dump mc mcli minikube
    mongo mongodump mongoexport mongoimport mongorestore mongosh mosquitto_pub mosquitto_sub multipass mycli mysql
    mysqladmin mysqlcheck mysqldump mysqlimport mysqlsh nats neonctl nerdctl netlify nomad oc oci openstack oras
    pg_isready pg_restore pgcli podman prisma pscale psql pulsar-admin pulumi rabbitmqadmin rabbitmqctl rados railway
    rbd rclone redis-cli restic rpk s3cmd s5cmd sam scw sequelize serverless sls snowsql splunk sqlcmd sqlite3 sqlplus
    sqlx stripe supabase terraform terragrunt tofu trino turso typeorm usql vagrant valkey-cli velero vercel virsh
    wrangler
"""
SYSTEM = """
    7z 7za adduser ansible-vault at aws-vault basenc batch blkdiscard btrfs bw bws chamber chkconfig chpasswd chroot
    chsh crontab cryptsetup csrutil diskutil dmsetup doas docker-credential- doppler dscl fc fdisk fnox gdisk getent
    git-credential- gopass gosu gpg gpg2 groupadd halt haproxy hf history huggingface-cli infisical insmod ip6tables
    iptables keepassxc-cli keyring keytool kill launchctl losetup lpass lvm lvreduce lvremove mdadm mke2fs mkfs mkfs.
    mkswap modprobe mount nft nginx nsenter nvme op parted pass passwd pfctl pkexec poweroff pvremove rar rbw reboot
    rmmod run0 runuser schtasks secret-tool security service setcap setenforce setpriv sfdisk sgdisk shutdown sops spctl
    ssh-keygen su sudo sudoedit swapoff swapon sysctl systemctl systemd-run tmutil ufw umount unrar unshare update-rc.d
    useradd userdel usermod uudecode vault vgremove visudo wipefs zfs zpool
"""
WITH_PASSWORDS = """
    7z 7za bcp cqlsh curl cypher-shell http https ipmitool keytool ldapadd ldapdelete ldapmodify ldapsearch ldapwhoami
    mariadb mariadb-admin mariadb-dump mongo mongodump mongoexport mongoimport mongorestore mongosh mosquitto_pub
    mosquitto_sub mysql mysqladmin mysqlcheck mysqldump mysqlimport mysqlsh openssl rar redis-cli smbclient sqlcmd
    ssh-keygen sshpass twine unrar unzip valkey-cli xh zip
"""
