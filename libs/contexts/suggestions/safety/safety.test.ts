import { expect, it } from 'vitest';
import { isSafe } from './safety.js';

const lines = (text: string) => text.trim().split(/\n\s*/);

it.each(
  lines(`
    systemctl restart web
    docker compose -f compose.yaml restart api
    kubectl -n web rollout restart deployment/api
    docker restart web-[0-9]
    pm2 restart api
    make test
    uv run pytest -q tests/unit
    ./gradlew test
    yarn lint
    git push -u origin topic
    git commit -m 'first draft'
    mkdir -p out/reports
    redis-cli get users
    psql -c 'select count([*]) from users'
    ssh staging 'systemctl restart web'
    docker exec api npm test`),
)('%s is safe', (pattern) => expect(isSafe(pattern)).toBe(true));

const unsafe = {
  destroys: `
    rm prod.db
    rm -f backups/[*]
    dd if=/dev/zero of=data.db
    truncate -s 0 orders.csv
    redis-cli del users
    psql -c 'DELETE FROM users WHERE id = 4'
    cp empty.db prod.db
    sort -o names names
    git checkout notes.txt
    git push origin :topic
    make test clean
    kubectl cluster-info dump --output-directory out
    eslint --fix src
    pytest --basetemp data
    curl -o index.html https://example.com/
    curl https://example.com/cache/purge
    curl https://example.com/api/cachePurge
    redis-cli --rdb prod.rdb get users
    systemctl start logrotate
    ssh prod rm prod.db
    ssh prod 'make test > prod.db'
    docker exec db truncate -s 0 wal.log`,
  disables: `
    systemctl disable cups
    systemctl start rescue.target
    systemctl start rescue.service
    curl https://example.com/users/4/deactivate
    docker stop web
    pkill nginx
    kubectl scale deployment/web --replicas=0`,
  'has unknown effects': `
    ./deploy.sh
    pm2 start deploy.sh
    pm2 restart ecosystem.config.js
    redis-cli --eval tidy.lua get
    ./make test
    frobnicate status
    make release
    yarn release
    make test CC=./other
    psql -c 'select tidy_up()'
    psql prod
    redis-cli
    sqlite3 app.db
    bash
    ssh prod
    rule:service.restart`,
  'reaches too far': `
    systemctl restart *
    docker restart web-[0-9]*
    docker restart web-?
    docker restart [0-9]
    docker compose -p shop[0-9] restart
    cat logs/*.log
    cat notes[0-9]`,
};

for (const [why, patterns] of Object.entries(unsafe))
  it.each(lines(patterns))(`%s ${why}`, (pattern) => expect(isSafe(pattern)).toBe(false));
