//! From OLD and NEW as people keep them, which may be charts and overlays, to manifests and the tools that apply them.

mod chart;
mod dependencies;
mod installed;
pub(crate) mod overlay;
mod unstable;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use reapply_model::schema::Profile;

pub(crate) use self::chart::predict;
pub(crate) use self::unstable::{Unstable, unstable};
use super::Installer;
use super::applications::Sides;
use super::base::Base;
use crate::Error;
use crate::input::{Manifest, Manifests, Source};
use crate::interrupt::Interrupted;
use crate::judge::dump;
use crate::stage::side_by_side;
use crate::tool::Tool;
use crate::tool::helm::{Capabilities, Chart, Helm, Release, Values};

/// What `helm template` calls a release that it is not told the name of.
const RELEASE: &str = "release-name";

/// How charts are rendered.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct ChartOptions {
    /// Values for a chart, as for `helm --values`
    #[arg(long, short = 'f', value_name = "FILE")]
    pub values: Vec<PathBuf>,
    /// The values that OLD was installed with, in place of --values and --set
    #[arg(long, value_name = "FILE")]
    pub old_values: Vec<PathBuf>,
    /// One value for a chart, as for `helm --set`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The name of Helm's release [default: the one that OLD belongs to, or release-name]
    #[arg(long, value_name = "NAME", value_parser = release_name)]
    pub release: Option<String>,
    /// `--values` as the commit of `--base` has them.
    #[arg(skip)]
    base_values: Option<Vec<PathBuf>>,
}

impl ChartOptions {
    /// Under `--base`, a change may lie in the values alone.
    pub fn of(&self, sides: Sides) -> Self {
        let of_base = |base: &Base| self.values.iter().filter_map(|file| base.old_companion(file)).collect();
        match sides.base.map(of_base) {
            Some(_) if sides.is_base_alone && !self.old_values.is_empty() => {
                Self { values: self.old_values.clone(), set: Vec::new(), ..self.clone() }
            }
            Some(values) if sides.is_base_alone => Self { values, ..self.clone() },
            base_values => Self { base_values, ..self.clone() },
        }
    }

    /// The files and the `--set` values of OLD, and of NEW.
    pub fn by_side(&self) -> [(&[PathBuf], &[String]); 2] {
        let usual = (self.base_values.as_deref().unwrap_or(&self.values), &self.set[..]);
        [if self.old_values.is_empty() { usual } else { (&self.old_values, &[]) }, (&self.values, &self.set)]
    }

    /// Values that no chart takes would be passed over in silence.
    pub fn verify<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> Result<(), Error> {
        let is_given = !(self.values.is_empty() && self.old_values.is_empty() && self.set.is_empty());
        if is_given && !paths.into_iter().any(|path| chart_at(path).is_some() || !path.exists()) {
            let cause = "--values, --old-values and --set need a chart: a folder with a Chart.yaml, or a .tgz";
            return Err(Error::Usage(cause.to_owned()));
        }
        Ok(())
    }
}

fn release_name(name: &str) -> Result<String, &'static str> {
    Release::is_name(name).then(|| name.to_owned()).ok_or("Helm takes up to 53 lower-case letters, digits, `-` and `.`")
}

/// One application, as the command line gives it. Each pair is OLD's and NEW's.
pub(crate) struct Request<'a> {
    /// `None` where there is nothing.
    pub paths: [Option<&'a Path>; 2],
    pub profiles: [&'static Profile; 2],
    pub tool: Option<&'a Path>,
    pub installed_with: Option<&'a Path>,
    pub namespace: Option<&'a str>,
    pub charts: &'a ChartOptions,
    /// What the cluster has besides: `--crds` and `--live`.
    pub cluster: &'a [Manifest],
    /// Reads a path that is neither a chart nor an overlay.
    pub read: Loader<'a, Manifests>,
    /// Loads any tool but Helm.
    pub load: Loader<'a, Arc<dyn Tool>>,
}

type Loader<'a, T> = &'a (dyn Fn(&Path) -> Result<T, Error> + Sync);

pub(crate) struct Sources {
    pub old: Manifests,
    pub new: Manifests,
    pub tool: Arc<dyn Tool>,
    pub installer: Installer,
    /// That of objects which name none.
    pub namespace: Option<String>,
    pub unstable: Vec<Unstable>,
    pub remarks: Vec<String>,
}

/// The chart that `path` is, or is the `Chart.yaml` of.
pub(crate) fn chart_at(path: &Path) -> Option<PathBuf> {
    let (source, name) = (Source::Disk(path.to_owned()), path.file_name().unwrap_or_default().to_string_lossy());
    let is_packed = source.is_regular() && (name.ends_with(".tgz") || name.ends_with(".tar.gz"));
    match is_packed || source.join("Chart.yaml").is_regular() {
        true => Some(path.to_owned()),
        false => (name == "Chart.yaml" && source.is_regular()).then(|| folder_of(path)),
    }
}

/// The overlay that `path` is, or is the kustomization of.
fn overlay_at(path: &Path) -> Option<PathBuf> {
    let is_its_file =
        || overlay::kustomization(&folder_of(path)).is_some_and(|file| file.path().file_name() == path.file_name());
    if overlay::kustomization(path).is_some() { Some(path.to_owned()) } else { is_its_file().then(|| folder_of(path)) }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned()
}

pub(crate) fn read(request: &Request) -> Result<Sources, Error> {
    let charts = request.paths.map(|path| path.and_then(chart_at));
    let plain = |side: usize| match request.paths[side].filter(|_| charts[side].is_none()) {
        Some(path) if let Some(folder) = overlay_at(path) => Ok(overlay::build(&folder, &[])?),
        Some(path) => (request.read)(path),
        None => Ok(Manifests::default()),
    };
    let [old, new] = side_by_side(2, 2, plain)?.try_into().map_err(|_| Interrupted)?;
    let (mut old, mut new) = (old?, new?);

    let usual = |is_chart: bool| Path::new(if is_chart { "helm" } else { "client-side" });
    let is_removed_chart = charts[0].is_some() && new.objects.is_empty();
    let tool = request.tool.unwrap_or(usual(charts[1].is_some() || is_removed_chart));
    let installer =
        request.installed_with.or(request.tool).unwrap_or(if charts[0].is_some() { usual(true) } else { tool });
    // Flux installs a chart through Helm's own library.
    let has_chart = charts.iter().any(Option::is_some);
    let [old_by_helm, new_by_helm] =
        [installer, tool].map(|name| name == Path::new("helm") || has_chart && name == Path::new("flux-like"));

    let on_cluster = || old.objects.iter().chain(request.cluster);
    let known = (has_chart || new_by_helm).then(|| installed::release(on_cluster(), request)).transpose()?.flatten();
    let namespace = request.namespace.map(str::to_owned).or_else(|| Some(known.as_ref()?.namespace.clone()));
    let namespace = namespace.filter(|name| name != "default" || request.namespace.is_some());
    let name =
        request.charts.release.clone().or(known.map(|it| it.name)).or_else(|| installed::rendered_as(&old.objects));
    let release = Release {
        name: name.unwrap_or(RELEASE.to_owned()),
        namespace: namespace.as_deref().unwrap_or("default").to_owned(),
    };
    let [old_chart, new_chart] =
        with_values(charts, &release, installed::values(on_cluster(), &release), request.charts)?;

    let mut remarks = Vec::new();
    let is_dump = old_chart.is_none() && old.objects.iter().all(|it| dump::is_live(&it.value));
    if new_by_helm
        && is_dump
        && let Some(record) = installed::inferred_record(on_cluster(), &release, request.profiles[0])?
    {
        old.objects.push(record);
        remarks.push(format!(
            "the dump lacks the Secrets of the release {0}, so its manifest is inferred; give \
             `kubectl get secrets -n {1} -l owner=helm,name={0} -o yaml` with --live",
            release.name, release.namespace
        ));
    }

    let mut found = Vec::new();
    let mut cluster = request.cluster.to_vec();
    let mut side = |chart: Option<Chart>, manifests: &mut Manifests, by_helm: bool, is_new: bool| {
        let profile = request.profiles[usize::from(is_new)];
        let helm = match chart {
            Some(chart) if by_helm => {
                let predicted = chart::predict(&chart, profile, &cluster)?;
                *manifests = predicted.manifests();
                Some(Helm::of(chart, predicted))
            }
            Some(chart) => {
                let capabilities = Capabilities::Given(profile, &cluster);
                let rendered = chart.template(capabilities)?;
                if is_new {
                    found = unstable(&chart, capabilities, &rendered)?;
                }
                *manifests = rendered.manifests();
                None
            }
            None if by_helm => {
                let namespace = (has_chart || request.namespace.is_none() && namespace.is_some())
                    .then(|| release.namespace.clone());
                Some(
                    Helm::of_manifests(release.name.clone(), namespace)
                        .map_err(|error| Error::Usage(error.to_string()))?,
                )
            }
            None => None,
        };
        cluster.extend(manifests.objects.iter().filter(|it| !is_new && it.id.is_crd()).cloned());
        Ok::<_, Error>(helm)
    };
    let old_helm = side(old_chart, &mut old, old_by_helm, false)?;
    let new_helm = side(new_chart, &mut new, new_by_helm, true)?;
    let named = |mut helm: Helm, name: &Path| {
        helm.name = name.to_string_lossy().into_owned();
        helm
    };
    let installer = match old_helm {
        Some(helm) => Installer::Other(Arc::new(named(helm.with_crds_first(), installer))),
        None if installer == Path::new("create") => Installer::Create,
        None if installer == tool => Installer::SameTool,
        None => Installer::Other((request.load)(installer)?),
    };
    let tool = match new_helm {
        Some(helm) => Arc::new(named(helm, tool)),
        None => (request.load)(tool)?,
    };
    Ok(Sources { old, new, tool, installer, namespace, unstable: found, remarks })
}

/// `stored` are the values of the release on the cluster, which Helm keeps if it is given none.
fn with_values(
    [old, new]: [Option<PathBuf>; 2],
    release: &Release,
    stored: Option<Values>,
    options: &ChartOptions,
) -> Result<[Option<Chart>; 2], Error> {
    let read = |files: &[PathBuf]| files.iter().map(|file| Values::read(file)).collect::<Result<Vec<_>, _>>();
    let (mut values, old_values) = (read(&options.values)?, read(&options.old_values)?);
    values.extend(stored.filter(|_| options.values.is_empty() && options.set.is_empty()));
    let flags: Vec<_> = options.set.iter().map(|value| format!("--set={value}")).collect();
    let usual = |path| Chart { values: values.clone(), flags: flags.clone(), ..Chart::new(path, release.clone()) };
    let base_values = options.base_values.as_deref().filter(|_| !options.values.is_empty()).map(read).transpose()?;
    let mut old = old.map(|path| match base_values {
        _ if !old_values.is_empty() => Chart { values: old_values, ..Chart::new(path, release.clone()) },
        Some(values) => Chart { values, ..usual(path) },
        None => usual(path),
    });
    if let Some((old, new)) = old.as_mut().zip(new.as_deref()) {
        old.copy = dependencies::borrow(&old.path, new).map_err(Error::io("cannot copy the old chart"))?.map(Arc::new);
    }
    let new = new.map(|path| Chart { earlier: old.clone().map(Arc::new), ..usual(path) });
    Ok([old, new])
}
