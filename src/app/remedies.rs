//! What `doctor` advises where a tier of the sandbox is not available.

use std::path::Path;

use crate::model::Tier;

/// What enables a tier. The remedy for this machine is marked where its cause can be seen.
pub fn remedies(tier: Tier) -> Vec<String> {
    if tier == Tier::Partial {
        return vec![
            "It needs Linux 5.13 with `landlock` in the kernel's lsm= list, and in a container Docker 23 or later."
                .to_owned(),
        ];
    }
    let is = |setting: &str, value: &str| {
        std::fs::read_to_string(Path::new("/proc/sys").join(setting)).is_ok_and(|text| text.trim() == value)
    };
    let program = std::env::current_exe().unwrap_or_else(|_| "/usr/local/bin/ojgrade".into());
    let profile = format!("abi <abi/4.0>, profile ojgrade {program:?} flags=(unconfined) {{ userns, }}");
    let apparmor = format!(
        "On Ubuntu 24.04 and later, AppArmor denies user namespaces. Allow them for ojgrade alone:\n  \
         echo '{}' | sudo tee /etc/apparmor.d/ojgrade\n  \
         sudo apparmor_parser -r /etc/apparmor.d/ojgrade\n  \
         (on a throwaway CI machine: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0)",
        profile.replace('\'', r"'\''")
    );
    let docker = "In Docker or Podman, start the container with:\n  \
         --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined";
    let sysctl = "Where user namespaces are turned off (they also need Linux 5.12):\n  \
         sudo sysctl -w user.max_user_namespaces=15000 kernel.unprivileged_userns_clone=1";
    let all = [
        (is("kernel/apparmor_restrict_unprivileged_userns", "1"), apparmor.as_str()),
        (["/.dockerenv", "/run/.containerenv"].iter().any(|mark| Path::new(mark).exists()), docker),
        (is("user/max_user_namespaces", "0") || is("kernel/unprivileged_userns_clone", "0"), sysctl),
    ];
    all.iter().map(|(applies, remedy)| format!("{}{remedy}", if *applies { "[applies here] " } else { "" })).collect()
}
