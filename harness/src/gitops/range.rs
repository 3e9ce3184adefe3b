//! Chart versions, and ranges of them as Helm reads them.

use semver::{Prerelease, Version, VersionReq};

/// It may start with `v`, and lack its last numbers.
pub(super) fn version(text: &str) -> Option<Version> {
    let text = text.strip_prefix('v').unwrap_or(text).replace('_', "+");
    let (numbers, rest) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    let zeros = ".0".repeat(2usize.checked_sub(numbers.matches('.').count())?);
    Version::parse(&format!("{numbers}{zeros}{rest}")).ok()
}

/// Whether `range` names one version and no more.
pub(super) fn is_exact(range: &str) -> bool {
    Version::parse(range.trim_start_matches(['=', 'v'])).is_ok()
}

/// `None` if `range` is none.
pub(super) fn admits(range: &str, version: &Version) -> Option<bool> {
    range.split("||").try_fold(false, |so_far, all| Some(admits_all(all, version)? || so_far))
}

fn admits_all(range: &str, version: &Version) -> Option<bool> {
    let range = range.split_once(" - ").map_or_else(|| range.to_owned(), |(from, to)| format!(">={from} <={to}"));
    let (mut terms, mut operator) = (Vec::new(), String::new());
    for word in range.split([' ', ',']).filter(|word| !word.is_empty()) {
        let (signs, numbers) = word.split_at(word.find(|c| !"<>=!~^".contains(c)).unwrap_or(word.len()));
        operator += signs;
        if !numbers.is_empty() {
            terms.push((std::mem::take(&mut operator), numbers.trim_start_matches('v')));
        }
    }
    // One term with a pre-release lets in those of every version.
    let mut holds = version.pre.is_empty() || terms.iter().any(|(_, numbers)| numbers.contains('-'));
    for (operator, numbers) in terms {
        let sign = match operator.as_str() {
            "" | "!=" => "=",
            "~>" => "~",
            other => other,
        };
        let is_any = numbers.starts_with(['*', 'x', 'X']);
        let term = if is_any { VersionReq::STAR } else { VersionReq::parse(&format!("{sign}{numbers}")).ok()? };
        let released = Version { pre: Prerelease::EMPTY, ..version.clone() };
        let is_its_own = self::version(numbers)
            .is_some_and(|it| !it.pre.is_empty() && Version { pre: Prerelease::EMPTY, ..it } == released);
        holds &= term.matches(if is_its_own { version } else { &released }) != (operator == "!=");
    }
    Some(holds)
}

#[test]
fn ranges_are_read_as_helm_reads_them() {
    for (range, inside, outside) in [
        ("1.2.3", "v1.2.3", "1.2.4"),
        ("1.2", "1.2.9", "1.3.0"),
        ("v1.x", "1.9.0", "2.0.0"),
        ("", "3.0.0", "3.0.0-rc.1"),
        ("*", "3.0.0", "3.0.0-rc.1"),
        (">= 1.0.0 <2.0.0", "1.5.0", "2.0.0"),
        (">=1.0.0, !=1.5.0", "1.4.0", "1.5.0"),
        (">=1.0.0-alpha", "6.1.0-rc.1", "0.9.0"),
        (">=1.0.0-beta", "1.0.0-rc.1", "1.0.0-alpha"),
        ("~1.2.0 || ^3.1", "3.4.0", "1.3.0"),
        ("1.2 - 1.4", "1.4.5", "1.5.0"),
    ] {
        let verdicts = [inside, outside].map(|text| admits(range, &version(text).unwrap()));
        assert_eq!(verdicts, [Some(true), Some(false)], "{range}");
    }
    assert_eq!(admits("latest", &version("1.0.0").unwrap()), None);
}
