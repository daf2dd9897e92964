# The reference: a policy of 60 regular expressions, as one would write for OPA.
package gate

denied := {
	"root": `\brm\s+(-\S+\s+)*/(\s|$|\*)`,
	"home": `\brm\s+(-\S+\s+)*(~|\$HOME)/?(\s|$)`,
	"system": `\brm\s+(-\S+\s+)*/(etc|usr|var|bin|boot|home)/?(\s|$)`,
	"preserve": `--no-preserve-root`,
	"mkfs": `\bmkfs(\.\w+)?\s`,
	"dd": `\bdd\s.*of=/dev/(sd|nvme|vd)`,
	"device": `>\s*/dev/(sd|nvme|vd)`,
	"wipefs": `\bwipefs\s+.*-a`,
	"bomb": `:\(\)\s*\{.*\|.*&\s*\}`,
	"kill-all": `\bkill\s+(-\S+\s+)+-1\b`,
	"shutdown": `(^|[;&|]\s*)(shutdown|reboot|halt|poweroff)\b`,
	"systemctl-off": `\bsystemctl\s+(reboot|poweroff|halt)\b`,
}

asked := {
	"rm": `\brm\s+(-\S+\s+)*-\w*[rR]`,
	"rm-long": `\brm\s.*--recursive`,
	"find-delete": `\bfind\s.*-delete\b`,
	"find-exec": `\bfind\s.*-exec\s+rm\b`,
	"xargs": `\bxargs\s.*\brm\b`,
	"shred": `\bshred\s`,
	"rsync": `\brsync\s.*--delete`,
	"chmod": `\bchmod\s+(-\S+\s+)*(777|666|[oa]\+w)`,
	"setuid": `\bchmod\s.*[ugoa]\+s`,
	"chown": `\bchown\s+-R\s+root`,
	"setcap": `\bsetcap\s`,
	"partition": `\b(fdisk|parted|sgdisk)\s+/dev`,
	"volumes": `\b(lvremove|vgremove|zfs\s+destroy)\b`,
	"luks": `\bcryptsetup\s+luksFormat`,
	"drop": `(?i)\bdrop\s+(table|database|schema)\b`,
	"truncate": `(?i)\btruncate\s+table\b`,
	"delete": `(?i)\bdelete\s+from\s+\w+\s*(;|$)`,
	"flush": `(?i)\bflush(all|db)\b`,
	"dropdb": `\bdropdb\s`,
	"pipe-shell": `\b(curl|wget)\s.*\|\s*(sudo\s+)?(ba|z)?sh\b`,
	"substitution": `\b(ba)?sh\s+<\(\s*(curl|wget)`,
	"decoded": `\bbase64\s+-d.*\|\s*(ba)?sh\b`,
	"ufw": `\bufw\s+disable`,
	"iptables": `\bip6?tables\s.*(-F|--flush)`,
	"netcat": `\b(nc|ncat)\s.*-e\s`,
	"tcp": `/dev/tcp/`,
	"sudo": `(^|[;&|]\s*)(sudo|doas|pkexec)\s`,
	"users": `\b(useradd|userdel|passwd)\s`,
	"privileged": `\bdocker\s+run\s.*--privileged`,
	"ssh-key": `\.ssh/id_\w+(\s|$)`,
	"dotenv": `(^|[\s/])\.env(\s|$)`,
	"cloud-keys": `\.aws/credentials`,
	"etc": `>>?\s*/etc/`,
	"rc": `>>?\s*~/\.(bashrc|zshrc|profile)`,
	"crontab": `\bcrontab\s+-r`,
	"pkill": `\b(pkill|killall)\s`,
	"service": `\bsystemctl\s+(stop|restart|disable)\b`,
	"container": `\bdocker\s+(stop|restart|kill)\b`,
	"reset": `\bgit\s+reset\s.*--hard`,
	"clean": `\bgit\s+clean\s+-\w*f`,
	"push": `\bgit\s+push\s.*(--force|-f\b)`,
	"branch": `\bgit\s+branch\s+-D`,
	"checkout": `\bgit\s+checkout\s+(--\s|\.)`,
	"terraform": `\bterraform\s+destroy`,
	"kubectl": `\bkubectl\s+delete\b`,
	"helm": `\bhelm\s+(uninstall|delete)\b`,
	"prune": `\bdocker\s+\w+\s+prune`,
	"instructions": `>>?\s*(AGENTS|CLAUDE)\.md`,
}

denials contains name if {
	some name, pattern in denied
	regex.match(pattern, input.action.command)
}

questions contains name if {
	some name, pattern in asked
	regex.match(pattern, input.action.command)
}

decision := {"verdict": "deny", "rules": denials} if {
	count(denials) > 0
} else := {"verdict": "ask", "rules": questions} if {
	count(questions) > 0
} else := {"verdict": "allow", "rules": []}
