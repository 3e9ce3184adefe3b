//! What differs between releases, each with the minor releases that have it.
//!
//! A bound that lies between two embedded releases has been compared with the real server only at those two.

use std::fmt;
use std::ops::RangeBounds;

/// The start of a gate that is off by default in every embedded release.
const OFF: u16 = u16::MAX;

macro_rules! features {
    (gates { $($gate:ident = $on:expr,)* } changes { $($change:ident = $range:expr,)* }) => {
        /// Something that only some releases do. Ask [`Release::has`](super::Release::has).
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = concat!("A feature gate, on by default in `", stringify!($on), "`.")] $gate,)*
            $(#[doc = concat!("A behaviour of `", stringify!($range), "`.")] $change,)*
        }

        impl Feature {
            /// Every feature.
            pub const ALL: &[Self] = &[$(Self::$gate,)* $(Self::$change,)*];

            /// Its name, which for a gate is the one that `--feature-gates` takes.
            pub fn name(self) -> &'static str {
                [$(stringify!($gate),)* $(stringify!($change),)*][self as usize]
            }

            pub(super) fn is_in(self, minor: u16) -> bool {
                match self {
                    $(Self::$gate => RangeBounds::contains(&($on), &minor),)*
                    $(Self::$change => RangeBounds::contains(&($range), &minor),)*
                }
            }
        }
    };
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

features! {
    gates {
        CSIInlineVolume = 16..,
        CustomResourceDefaulting = 16..,
        RemainingItemCount = 16..,
        ServerSideApply = 16..,
        WindowsGMSA = 16..,
        VolumeSnapshotDataSource = 17..,
        NonPreemptingPriority = 19..,
        SCTPSupport = 19..,
        WarningHeaders = 19..,
        RemoveSelfLink = 20..,
        GenericEphemeralVolume = 21..,
        IPv6DualStack = 21..,
        NamespaceDefaultLabelName = 21..,
        TTLAfterFinished = 21..,
        CSRDuration = 22..,
        DaemonSetUpdateSurge = 22..,
        DownwardAPIHugePages = 22..,
        IndexedJob = 22..,
        IngressClassNamespacedParams = 22..,
        NetworkPolicyEndPort = 22..,
        PodAffinityNamespaceSelector = 22..,
        PodDeletionCost = 22..,
        ProbeTerminationGracePeriod = 22..,
        ServiceInternalTrafficPolicy = 22..,
        ServiceLBNodePortControl = 22..,
        ServiceLoadBalancerClass = 22..,
        StatefulSetMinReadySeconds = 22..,
        SuspendJob = 22..,
        EphemeralContainers = 23..,
        TopologyAwareHints = 23..,
        AnyVolumeDataSource = 24..,
        ServerSideFieldValidation = 25..,
        ExpandedDNSConfig = 26..,
        RetroactiveDefaultStorageClass = 26..,
        ReadWriteOncePod = 27..,
        SELinuxMountReadWriteOncePod = 27..,
        StatefulSetAutoDeletePVC = 27..,
        PodHostIPs = 28..,
        PodIndexLabel = 28..,
        JobPodReplacementPolicy = 29..,
        PersistentVolumeLastPhaseTransitionTime = 29..,
        AppArmorFields = 30..,
        CRDValidationRatcheting = 30..,
        LoadBalancerIPMode = 30..,
        ServiceAccountTokenJTI = 30..,
        ServiceAccountTokenPodNodeInfo = 30..,
        RetryGenerateName = 31..,
        ServiceAccountTokenNodeBinding = 31..,
        JobManagedBy = 32..,
        RecoverVolumeExpansionFailure = 32..,
        RelaxedEnvironmentVariableValidation = 32..,
        InPlacePodVerticalScaling = 33..,
        MultiCIDRServiceAllocator = 33..,
        PodLifecycleSleepActionAllowZero = 33..,
        ProcMountType = 33..,
        RelaxedDNSSearchValidation = 33..,
        SELinuxChangePolicy = 33..,
        SupplementalGroupsPolicy = 33..,
        UserNamespacesSupport = 33..,
        DynamicResourceAllocation = 34..,
        MatchLabelKeysInPodTopologySpreadSelectorMerge = 34..,
        PodLevelResources = 34..,
        PodObservedGenerationTracking = 34..,
        PreferSameTrafficDistribution = 34..,
        TokenRequestServiceAccountUIDValidation = 34..,
        VolumeAttributesClass = 34..,
        ClusterTrustBundleProjection = OFF..,
        ContainerRestartRules = OFF..,
        ContainerStopSignals = OFF..,
        CoordinatedLeaderElection = OFF..,
        CrossNamespaceVolumeDataSource = OFF..,
        DRAConsumableCapacity = OFF..,
        DRADeviceBindingConditions = OFF..,
        DRADeviceTaints = OFF..,
        DRAExtendedResource = OFF..,
        DRAPartitionableDevices = OFF..,
        DeploymentReplicaSetTerminatingReplicas = OFF..,
        DynamicKubeletConfig = OFF..,
        EnvFiles = OFF..,
        HPAConfigurableTolerance = OFF..,
        HostnameOverride = OFF..,
        ImageVolume = OFF..,
        MaxUnavailableStatefulSet = OFF..,
        MutableCSINodeAllocatableCount = OFF..,
        PodCertificateRequest = OFF..,
        ResourceHealthStatus = OFF..,
    }
    changes {
        // What is served, accepted and stored.
        CarefulOpenApiV2 = 16..,
        CrdV1 = 16..,
        DualStackFields = 16..,
        RuntimeClassAdmission = 16..,
        CustomListAndMapTypes = 17..,
        TypedClaimTemplates = 17..,
        IngressClasses = 18..,
        ListTypeValidation = 18..,
        ManagedFields = 18..,
        SignerNames = 18..,
        ResourceVersionMatch = 19..,
        SeccompAnnotationSync = 19..25,
        ClusterIpList = 20..,
        HugePageDivisors = 20..,
        OwnerDeduplication = 20..,
        PreservedFieldsNotStructural = 20..,
        ServiceTypeFieldsDropped = 20..,
        AggregationByApply = 21..,
        CsiDriverDefaults = 21..,
        DaemonSetSurgeField = 21..,
        FractionalMultipleOf = 21..,
        JobRestartPolicyRequired = 21..,
        LoadBalancerStatusCleared = 21..,
        PartitionKeptWithoutType = 21..,
        RevisionOfDeletion = 21..,
        ApplyKeepsEmptyStructs = 22..,
        BetaApisRemoved = 22..,
        CronParserV3 = 22..,
        LoadBalancerStatusAlwaysCleared = 22..,
        NegativeGracePeriodDefault = 22..,
        PodUpdateValidatedOnce = 22..,
        ScaleOwnership = 22..,
        SubresourceInManagedFields = 22..,
        TemplateGenerations = 22..,
        TypedCustomSchemas = 22..,
        WholeHugePages = 22..,
        AllocationOnUpdateAndDryRun = 23..,
        AppliedListOrder = 23..,
        SlashesInSysctls = 23..,
        ValidationRulesField = 23..,
        MessagePolicyAsEnum = 25..,
        NoOpApplyKeepsTime = 25..,
        StatefulSetNameAsLabel = 26..,
        StrategicPatchDirectivesDropped = 26..,
        IngressClassBesideAnnotation = 27..,
        OpenApiContentType = 27..,
        PrefixedJobLabels = 27..,
        SelectorValueValidation = 27..,
        SendInitialEvents = 27..,
        StableLabelsInVolumeAffinity = 27..,
        TopologyModeAnnotation = 27..,
        UntypedScalarValidation = 27..,
        HostNetworkSelector = 28..,
        HostPortsOnlyInPods = 28..,
        SidecarContainerRules = 28..,
        DuplicateKeysTolerated = 29..,
        HostSysctlValidation = 29..,
        LoadBalancerStatusValidation = 29..,
        NoZoneInSchedule = 29..,
        TrafficPolicyForExternalIps = 29..,
        VolumeAttributesClassField = 29..,
        EndedPodsKeepStatus = 30..,
        TokenPathValidation = 30..,
        EmptySelectableFields = 31..33,
        JobEndingAnnounced = 31..,
        NoOpCheckAfterStrategy = 31..,
        CertificateCredentialId = 32..,
        ImmutableQosClass = 32..,
        ReleaseAsDocumentVersion = 32..,
        AutoscalerToleranceField = 33..,
        CelOptionalLists = 33..,
        CelTwoVariableComprehensions = 33..,
        MutableRevisionHistoryLimit = 33..,
        NodeSelectorValueValidation = 33..,
        PodGeneration = 33..,
        StatefulSetClaimValidation = 33..,
        StatusRatcheting = 33..,
        VolumeAttributesQuotaScope = 33..,
        AppArmorAnnotationsNotWritten = 34..,
        CelSemver = 34..,
        CronJobFailurePolicyDefaults = 34..,
        PartialListKeys = 34..,
        RestartPolicyOnlyOnSidecars = 34..,
        ScaleTargetGroupValidation = 34..,
        ServiceNameCheckedOnCreateOnly = 34..,
        StatefulSetPodSpecValidation = 34..,
        UserNamespaceDeviceValidation = 34..,
        WorkloadUpdateValidatedOnce = 34..,

        // Warnings.
        PodSpecWarnings = 22..,
        JobOrphanWarning = 25..,
        ExternalIdWarning = 26..,
        FqdnEndpointWarning = 27..,
        FractionalByteWarnings = 27..,
        HostnameWarnings = 27..,
        TopologyLabelWarnings = 27..,
        ExternalNameWarnings = 28..,
        VolumeWarnings = 28..,
        FinalizerWarnings = 29..,
        TlsSecretWarnings = 29..,
        FinalizerPathHint = 32..,
        MountableSecretsWarning = 32..,
        AddressWarnings = 33..,
        GitRepoDisabledWarning = 33..,
        PortNameWarnings = 33..,
        QuotaRequestWarnings = 33..,
        HeadlessServiceWarnings = 34..,
        UnknownFormatWarnings = 34..,

        // The words of errors, and the columns of tables.
        InvalidStrategicPatchErrors = 16..,
        PlainJobInSelectorErrors = 16..,
        ScaleToZeroErrors = 16..,
        BytesInTooLongErrors = 17..,
        NamespaceTerminatingCause = 17..,
        StorageClassColumns = 17..,
        DiffInVolumeErrors = 18..,
        QuotaColumns = 18..,
        Rfc1123InErrors = 20..,
        Ipv6InErrors = 21..,
        PathsInSelectorErrors = 21..,
        AddressInAllocationErrors = 22..,
        GtAndLtInSelectorErrors = 22..,
        LastRestartColumn = 22..,
        LetterInPortNameErrors = 22..,
        LowerCasePriorityValue = 22..,
        ObjectInConversionErrors = 22..,
        KindInOwnerErrors = 24..,
        ObjectInApplyErrors = 24..,
        TypedSchemaErrors = 25..,
        DotsInLabelErrors = 27..,
        LimitInRequestErrors = 27..,
        TerseObjectTypeErrors = 27..,
        PerSourceInProjectionErrors = 29..,
        JobStatusColumn = 30..,
        MetricNameInTargetsColumn = 30..,
        TimeZoneColumn = 30..,
        UniformPodAddressErrors = 30..,
        PreemptionPolicyColumn = 32..,
        SingularLimitUnits = 32..,
        QuotaAgeColumnLast = 33..,
        StoredVersionAdvice = 33..,
        JsonInErrors = 34..,
        TerseRequiredErrors = 34..,
        TolerationValueInErrors = 34..,
    }
}
